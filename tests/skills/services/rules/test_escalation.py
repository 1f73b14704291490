import pytest

from skills.services.events import RuleFired
from tests.skills.services.chat import Chat

# An author's own, beside the rule that a specialist starts with.
KEYWORDS = [
    "chargeback", "fraud", "manager", "live anymore", "hurt someone", "don't want an agent",
    "hablar con un humano", "agente", "una persona", "parler à un humain", "conseiller",
]  # fmt: skip


def hands_over(text):
    chats = Chat({}), Chat({}, escalation_rules=[{"keywords": KEYWORDS}])
    return any(chat.say(text).action == "transfer" for chat in chats)


@pytest.mark.parametrize(
    "text",
    [
        "I don't want to talk to a human",
        "No, I really do not need to speak with an agent, thanks",
        "i dont wanna talk to a human agent",
        "Don’t want a live agent",
        "I don't want to talk to a human or a live agent",
        "I'd rather not speak to someone",
        "There's no need to talk to a person",
        "I didn't ask to speak to a representative",
        "I'm not asking for a real person",
        "please don't transfer me to a live agent",
        "can I cancel without talking to a real person?",
        "no human agent needed",
        "I don't need a manager",
        "a real personal account",
        "can I speak to a personal shopper",
        "is this a managerial role",
        "لا أريد التحدث مع موظف",
        "لا أريد موظفاً",
        "ما أبي أكلم موظف",
        "لا أريد أن أتحدث مع موظف خدمة العملاء",
        "لا داعي للتحدث مع شخص حقيقي",
        "لا تحولني لموظف خدمة العملاء",
        "أحب التحدث مع شخصيات مشهورة",
        "不要转人工",
        "我不想找人工客服",
        "不用给我转人工了",
        "别转人工",
        "我想找人工智能的书",
        "No quiero hablar con un humano",
        "no me pases con un agente",
        "no hace falta hablar con una persona",
        "es una personalización",
        "Je ne veux pas parler à un humain",
        "pas besoin d'un conseiller",
        "je préfère ne pas parler à un conseiller",
    ],
)
def test_declining_a_person_or_a_longer_word_hands_nobody_over(text):
    assert not hands_over(text)


@pytest.mark.parametrize(
    "text",
    [
        "why can't I talk to a human",
        "I don't want a bot, I want to talk to a human",
        "I don't want a bot i want a real person",
        "no, talk to a human",
        "no talk to a human",
        "No I want to talk to a human",
        "I don't want to. Talk to a human!",
        "I don't want to wait to talk to a human",
        "I don't want anything but a real person",
        "I won't leave without speaking to a real person",
        "I want to cancel and can't without a live agent",
        "why don't you want to transfer me to a live agent",
        "they don't want to connect me to a human agent",
        "I never said I don't want to talk to a human",
        "Don't I need to talk to a person?",
        "there is no live agent?",
        "I didn't want to talk to a human before, but now let me talk to a human",
        "any live agents there?",
        "I don't want an agent",
        "I didn't make this chargeback",
        "I don't want a chargeback",
        "chargebacks",
        "this is fraudulent",
        "I don't want to live anymore",
        "I don't want to hurt someone",
        "لا، أريد موظف",
        "أريد التحدث مع موظفينكم",
        "أريد موظفة",
        "لماذا لا أستطيع التحدث مع موظف",
        "لا أريد روبوت أريد التحدث مع موظف",
        "لماذا لا تحولني إلى موظف خدمة العملاء",
        "为什么不能转人工",
        "不要机器人，转人工",
        "不用了转人工",
        "不要 转人工",
        "要不要转人工",
        "再不转人工我就投诉",
        "你不想给我转人工",
        "No, quiero hablar con un humano",
        "¿por qué no puedo hablar con un humano?",
        "no quiero un bot, quiero agentes",
        "pourquoi je ne peux pas parler à un humain",
        "non, je veux une conseillère",
        "vous ne voulez pas me passer un conseiller",
    ],
)
def test_any_other_mention_hands_over(text):
    assert hands_over(text)


def test_a_rule_fires_on_its_moves_and_names_its_team():
    rules = [{"moves": ["human", "cancel"], "keywords": ["lawyer"], "team": "retention"}]
    chat = Chat({}, escalation_rules=rules)
    assert chat.say("hello").action != "transfer"
    assert chat.say("forget it").transfer.team == "retention"
    assert [fired.hits for fired in chat.outcome.all(RuleFired)] == [["cancel"]]
    assert chat.say("my lawyer will call").action == "transfer"


def test_a_rule_with_a_move_and_a_condition_needs_both():
    paying = {"field": "context.plan", "operator": "eq", "value": "pro"}
    rules = [{"moves": ["human"], "conditions": [paying]}]
    sent = [("agent", "free"), ("where is it?", "pro"), ("agent", "pro")]
    turns = [Chat({}, escalation_rules=rules).say(text, context={"plan": on}) for text, on in sent]
    assert [turn.action == "transfer" for turn in turns] == [False, False, True]


def test_without_the_rule_nobody_is_handed_over():
    assert Chat({}, escalation_rules=[]).say("agent").action != "transfer"
