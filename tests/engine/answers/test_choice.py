import pytest

from skills.services.answers.choice import read_choice
from skills.services.definition import Option
from tests.engine.answers.locales import at

COLOURS = "Red|Blue|Dark blue"


def choose(labels, text, place="en"):
    options = [Option(value=label) for label in labels.split("|")]
    index = read_choice(text, options, at(place))
    return None if index is None else options[index].value


@pytest.mark.parametrize(
    ("labels", "text"),
    [
        ("S|M|L", "I'm not sure"),
        ("S|M|L", "it's large"),
        ("S|M|L|XL", "XL and L"),
        ("L|XL", "2XL"),
        ("A|B|C", "I need a minute"),
        ("1|2|3|4|5", "0.5"),
        ("1|2|3|4|5", "1,000"),
        ("1|2|3|4|5", "-3"),
        ("1|2|3|4|5", "give me 2 minutes"),
        ("Yes|No", "no idea"),
        ("Sugar|Milk", "sugar-free"),
        ("大|中|小", "大概吧"),
        (COLOURS, "-1"),
        (COLOURS, "$2"),
        (COLOURS, "not red"),
        (COLOURS, "I don't want red"),
        (COLOURS, "anything but red"),
        (COLOURS, "red? no thanks"),
        (COLOURS, "how much is the red"),
        ("满意|一般", "不太满意"),
        ("是|否", "不是"),
        ("أحمر|أزرق", "ما أبغى الأحمر"),
        ("Rouge|Bleu", "je ne veux pas le rouge"),
        ("Rojo|Azul", "no quiero el rojo"),
    ],
)
def test_an_option_that_is_denied_or_hit_by_accident_is_not_chosen(labels, text):
    assert choose(labels, text) is None


@pytest.mark.parametrize(
    ("labels", "text", "label"),
    [
        (COLOURS, "dark-blue", "Dark blue"),
        (COLOURS, "red, not blue", "Red"),
        (COLOURS, "no, blue", "Blue"),
        ("Refund|Exchange", "a refund, it doesn't fit", "Refund"),
        ("S|M|L", "I'll take size M, thanks 😊", "M"),
        ("1|2|3|4|5", "I'd give it a 4", "4"),
        ("Yes|No", "no thanks", "No"),
        ("Sure|Not sure", "I'm not sure", "Not sure"),
        ("满意|不满意", "我不满意", "不满意"),
        ("满意|不满意", "非常满意", "满意"),
        ("大|中|小", "我要大的", "大"),
        ("C|C++|C#", "c++ please", "C++"),
        ("Like|Dislike", "dislike", "Dislike"),
        ("Plan|Plan Plus", "plan plus please", "Plan Plus"),
        ("Cancel|Keep", "cancel", "Cancel"),
        ("أحمر|أزرق", "أريد الأزرق", "أزرق"),
        ("الرياض|جدة", "للرياض", "الرياض"),
        ("الرياض|جدة", "لجدة", "جدة"),
        ("باقة ذهبية|باقة فضية", "بالباقة الفضية", "باقة فضية"),
        ("Orange|Vert", "je prends l'orange", "Orange"),
    ],
)
def test_by_name(labels, text, label):
    assert choose(labels, text) == label
