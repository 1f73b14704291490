"""The engine's own sentences to customers. A specialist may override each, by name."""

from typing import Literal

PhraseName = Literal[
    "invalid_answer", "old_button", "stray_secret",
    "cancelled", "finished", "handing_over", "apology", "yes", "no",
]  # fmt: skip

PHRASES: dict[PhraseName, dict[str, str]] = {
    "invalid_answer": {
        "en": "Sorry, I didn't understand that.",
        "ar": "عذرًا، لم أفهم ذلك.",
        "zh": "抱歉，我没有理解您的回答。",
        "es": "Lo siento, no lo he entendido.",
        "fr": "Désolé, je n'ai pas compris.",
    },
    "old_button": {
        "en": "That question is no longer open. How can I help?",
        "ar": "لم يعد هذا السؤال قائمًا. كيف يمكنني مساعدتك؟",
        "zh": "这个问题已经结束了。还有什么可以帮您？",
        "es": "Esa pregunta ya no está abierta. ¿En qué puedo ayudarle?",
        "fr": "Cette question n'est plus d'actualité. Comment puis-je vous aider ?",
    },
    "stray_secret": {
        "en": "That looks like an earlier, confidential answer, so I have not used it.",
        "ar": "يبدو هذا جوابًا عن سؤال سري سابق، لذلك لم أستخدمه.",
        "zh": "这看起来是之前那个保密问题的答案，所以我没有使用。",
        "es": "Parece la respuesta a una pregunta confidencial anterior, así que no la he usado.",
        "fr": "Cela semble répondre à une question privée antérieure ; je ne l'ai pas utilisé.",
    },
    "cancelled": {
        "en": "All right, we'll stop here.",
        "ar": "حسنًا، سنتوقف هنا.",
        "zh": "好的，我们就到这里。",
        "es": "De acuerdo, lo dejamos aquí.",
        "fr": "D'accord, nous nous arrêtons là.",
    },
    "finished": {
        "en": "Thank you, that's everything.",
        "ar": "شكرًا لك، هذا كل شيء.",
        "zh": "谢谢，已经完成了。",
        "es": "Gracias, eso es todo.",
        "fr": "Merci, c'est tout.",
    },
    "handing_over": {
        "en": "I'm passing you to a colleague.",
        "ar": "سأحوّلك إلى أحد زملائي.",
        "zh": "正在为您转接人工客服。",
        "es": "Le paso con un compañero.",
        "fr": "Je vous mets en relation avec un conseiller.",
    },
    "apology": {
        "en": "Sorry, I couldn't finish this. A colleague will take over.",
        "ar": "عذرًا، لم أتمكن من إكمال طلبك. سيتابع معك أحد زملائي.",
        "zh": "抱歉，我无法完成这项操作，将由人工客服继续为您处理。",
        "es": "Lo siento, no he podido terminar. Un compañero continuará con usted.",
        "fr": "Désolé, je n'ai pas pu terminer. Un conseiller va prendre le relais.",
    },
    "yes": {"en": "Yes", "ar": "نعم", "zh": "是", "es": "Sí", "fr": "Oui"},
    "no": {"en": "No", "ar": "لا", "zh": "否", "es": "No", "fr": "Non"},
}
