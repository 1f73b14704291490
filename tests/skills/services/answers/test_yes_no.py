import pytest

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
