import pytest

from skills.services.answers.prompt import Prompt
from skills.services.answers.yes_no import read_yes_no
from tests.skills.services.answers.locales import at

YES = [
    *("Yes!", "ok thanks", "yes I'm sure", "that's right", "go ahead please", "no problem", "👍🏽"),
    *("yes please", "sí sí", "sí, claro", "de acuerdo", "oui merci"),
    *(
        "pas de souci",
        "أيوه تمام",
        "ماشي",
        "ما في مشكلة",
        "ok تمام",
        "好的，谢谢",
        "没问题",
        "对啊",
    ),
]
NO = [
    *("No.", "not ok", "no thank you", "please don't", "I do not agree", "of course not", "👎"),
    *("no, I changed my mind", "no quiero", "no está bien", "claro que no", "pas d'accord"),
    *("no, I said the fourth of July", "No. Dije el 9 de mayo", "不是，我说是周五", "I said no"),
    *("too expensive, so no", "no, because it came late", "I do not think so"),
    *("je ne veux pas", "لا شكرا", "مش موافق", "ما أبغى", "不是", "不太好", "我不想要", "不用了"),
]
NEITHER = [
    *("", "thanks", "not sure", "I'm not really sure", "maybe", "yes and no", "no idea", "👍👎"),
    *("is it ok to change the address?", "is it ok", "ok?", "no one told me", "not wrong"),
    *("the right shoe is torn", "ok so where is my parcel", "right, the parcel came late"),
    *("yes but to another address", "yes, if it is free", "yes, don't", "I'm good", "yeah right"),
    *("yes, make it 60", "yes, the blanket too", "yes cancel it", "No. 5", "no, make it 60"),
    *("yes would that be ok", "sí, si puedes", "oui si c'est bon", "I can't say no", "not yes"),
    *("no dije que no", "no, I said yes"),
    *("yes let me check", "I think", "ok I think about it"),
    *("yes I have a question", "I don't know", "no sé", "no estoy seguro", "si llega mañana"),
    *("peut-être", "je ne sais pas", "pas sûr", "مش متأكد", "لا أعرف", "نعم ولكن غدا"),
    *("لا يعمل الجهاز", "不确定", "是不是", "可以吗", "好贵", "你好", "对不起", "是的，但是太贵"),
]


@pytest.mark.parametrize("place", ["en", "ar", "zh", "es", "fr", "de"])
@pytest.mark.parametrize(("texts", "answer"), [(YES, True), (NO, False), (NEITHER, None)])
def test_yes_and_no_whatever_the_turns_language(place, texts, answer):
    assert {text: read_yes_no(text, at(place)) for text in texts} == dict.fromkeys(texts, answer)


CHECK = "Two nights from Friday. Is that right?"
SENTENCES = {
    True: [
        *("That is the correct information.", "Yes, that works for me, thanks", "thats the one"),
        *("all of that looks fine to me", "spot on, go ahead and book it", "you've got it right"),
        *("those details are perfect", "yep, just what I asked for", "please make the booking"),
        *("I'm happy with that", "Precisely.", "yes, right away please", "nothing to change"),
        *("sí, todos los datos son correctos", "perfecto, haga la reserva", "me parece estupendo"),
        *("oui, c'est exactement ce que je voulais", "tout me semble correct", "nickel, réservez"),
        *("نعم المعلومات كلها صحيحة", "تمام احجز لو سمحت", "ايوه ده اللي أنا عايزه", "مية مية"),
        *("好的呢", "是的呢", "信息都没问题，帮我预订吧", "对，就是这样", "看起来挺好的"),
    ],
    False: [
        *("no, that won't work for us", "not at the moment, thanks", "I'm not ready to book yet"),
        *("no, I don't want to make a reservation", "I'll pass", "that's not what I asked for"),
        *("the details are not correct", "no, I don't need any tickets", "don't book it"),
        *(
            "no, no quiero reservar por el momento",
            "ça ne me convient pas",
            "je ne veux pas réserver",
        ),
        *("لا، ما يناسبني", "مش عايز احجز دلوقتي", "暂时不用了，谢谢", "信息不对", "我不想订了"),
    ],
    None: [
        *(
            "mostly correct",
            "the time is right",
            "yes, send it to me",
            "no, book it",
            "the booking",
        ),
        *("yes, the tickets", "yes, book two", "that's right except the day", "can you book it"),
        *(
            "sounds good, but on Friday",
            "yes, make it later",
            "I have a booking",
            "to me",
            "那你呢",
        ),
        *("ok, cancel the booking", "fine, I'll book elsewhere", "yes, I need a table", "make"),
        *("casi todo correcto", "c'est presque ça", "تقريبا صح", "基本正确", "no, not Friday"),
        *("I'd like to make a payment", "I want to buy tickets", "is the booking correct"),
        *(
            "不是，我说是",
            "yes, I said Friday",
            "I need the correct information",
            "I would like the details",
            "I want a nice room",
            "necesito los datos correctos",
            "book a ride",
            "ok, book a table",
            "quiero comprar billetes",
            "réserver une table",
            "احجز غرفة",
        ),
    ],
}


@pytest.mark.parametrize("answer", SENTENCES)
def test_yes_and_no_in_a_sentence(answer):
    found = {text: read_yes_no(text, at(), Prompt(CHECK)) for text in SENTENCES[answer]}
    assert found == dict.fromkeys(found, answer)


@pytest.mark.parametrize(
    ("prompt", "text", "answer"),
    [
        ("Shall I book it?", "book it", True),
        ("Would you like a table?", "yes, book it", True),
        ("Add insurance?", "just book it", None),
        ("Cancel the booking?", "yes, book it", None),
        ("Cancel the booking?", "the booking is fine", None),
        ("Cancel the booking?", "yes, cancel the booking", True),
        ("I will cancel your order. Is that right?", "the order is fine", None),
        ("Is a window seat okay?", "a window seat works for me", True),
    ],
)
def test_going_ahead_is_a_yes_only_to_going_ahead(prompt, text, answer):
    assert read_yes_no(text, at(), Prompt(prompt)) == answer
