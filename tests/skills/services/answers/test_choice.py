import pytest

from skills.services.answers.choice import read_choice
from skills.services.definition import Option
from tests.skills.services.answers.locales import at

COLOURS = "Red|Blue|Dark blue"
GRADES = "Grade 5|Grade 6|Grade 7|Grade 8|Grade 9"
SLOTS = "10 am|12 noon|4 pm"


def choose(labels, text, place="en"):
    options = [Option(value=label) for label in labels.split("|")]
    index = read_choice(text, options, at(place))
    return None if index is None else options[index].value


@pytest.mark.parametrize(
    ("labels", "text"),
    [
        ("Plan|Plan Plus", "can I get free shipping with plan plus?"),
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
        (COLOURS, "red, not blue"),
        (COLOURS, "no, blue"),
        (COLOURS, "red?"),
        (COLOURS, "is red good"),
        (COLOURS, "I want 2"),
        (COLOURS, "两个"),
        ("Refund|Exchange", "is the exchange free?"),
        ("Refund|Exchange", "refund takes too long"),
        ("退款|换货", "退款要多久？"),
        ("Blanket|Mugs", "the blanket is fine, it's the other one"),
        ("Pixel 7|Pixel 8|Pixel 9", "Pixel 8 Pro"),
        ("Morning|Evening", "good morning"),
        (COLOURS, "do they come in red?"),
        (COLOURS, "can you tell me more about red"),
        (COLOURS, "red is too expensive"),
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
        ("Refund|Exchange", "I'd like a refund please", "Refund"),
        ("Morning|Evening", "good morning, evening please", "Evening"),
        ("★★★|★★|★", "★★ thanks", "★★"),
        ("2|4|6", "4 people", "4"),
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


@pytest.mark.parametrize(
    ("text", "label"),
    [
        *((text, "Blue") for text in ("2", "٢", "#2", "2️⃣", "②", "option two", "2nd")),
        *((text, "Blue") for text in ("the second one", "الثاني", "第二个", "la segunda")),
        *((text, "Red") for text in ("one", "le premier, merci", "أبغى أول واحد", "选1")),
        *((text, "Dark blue") for text in ("the last one", "الأخير", "最后一个", "la dernière")),
        *((text, None) for text in ("0", "4", "1.5", "1 or 2", "not the first", "2 days", "²")),
        *((text, None) for text in ("that one", "I want one", "just a second", "second to last")),
        *((text, None) for text in ("last week", "倒数第二个", "first or last")),
    ],
)
def test_by_position(text, label):
    assert choose(COLOURS, text) == label


@pytest.mark.parametrize(
    ("labels", "text", "label"),
    [
        ("2|5|10", "2", "2"),
        ("2|5|10", "two", "2"),
        ("2|5|10", "the second one", "5"),
        ("2|5|10", "option 2", "5"),
        ("2|4|6", "3", None),
        ("3 months|6 months|12 months", "3", None),
        ("Economy|First class", "first", None),
        ("Economy|First class", "first class", "First class"),
    ],
)
def test_a_label_beats_a_position(labels, text, label):
    assert choose(labels, text) == label


@pytest.mark.parametrize(
    ("labels", "text", "label"),
    [
        *(("★★★★★|★★★★|★★★|★★|★", text, None) for text in ("5 stars", "5", "one", "#4")),
        *((GRADES, text, None) for text in ("4", "5", "4th", "fourth", "number 4", "grade 4")),
        *((SLOTS, text, None) for text in ("around 3", "3", "at 3", "3 pm", "٣")),
        ("38|39|40", "2", None),
        ("Up to 5|More", "2", None),
        ("Two nights|Four nights|Six nights", "3", None),
        ("March 3|March 4|March 5", "the third", None),
        (GRADES, "option 4", "Grade 8"),
        (SLOTS, "the first", "10 am"),
        (SLOTS, "第三个", "4 pm"),
        ("1 guest|2 guests", "2", "2 guests"),
        ("Wool blanket|Set of four mugs", "2", "Set of four mugs"),
        ("Order 10039918|Order 10045822", "2", "Order 10045822"),
    ],
)
def test_a_number_is_a_position_only_if_it_can_be_nothing_else(labels, text, label):
    assert choose(labels, text) == label


def test_a_hidden_value_is_not_taken_for_the_number_in_a_label():
    grades = [Option(value=n, label={"en": f"Grade {n + 4}"}) for n in range(1, 6)]
    stars = [Option(value=n, label={"en": "★" * n}) for n in range(5, 0, -1)]
    assert (read_choice("4", grades, at()), read_choice("4", stars, at())) == (None, 1)


def test_a_label_that_two_options_share_names_neither():
    options = [Option(value=sku, label={"en": "Mug"}) for sku in ("m-1", "m-2")]
    found = [read_choice(text, options, at()) for text in ("Mug", "the mug", "the second", "m-1")]
    assert found == [None, None, 1, 0]


def test_a_hidden_value_does_not_get_in_a_labels_way():
    options = [Option(value="a", label={"en": "Swap"}), Option(value="b", label={"en": "Refund"})]
    assert read_choice("I want a refund", options, at()) == 1


def test_one_of_many_options_in_a_long_text():
    labels = "|".join(f"Item {number}" for number in range(1000))
    assert choose(labels, "please " * 2800 + "item 731") == "Item 731"
