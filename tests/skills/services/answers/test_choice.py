import pytest

from skills.services.answers.choice import read_choice, read_choices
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
        ("3 months|6 months|12 months", "3", "3 months"),
        ("3 months|6 months|12 months", "2", None),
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


ITEMS = "Wool blanket|Set of four mugs"
TOPICS = "💳 Billing|📦 Delivery status"
GUESTS = "2 guests|4 guests|6 guests"
PARTS_OF_DAY = "Morning (8am-12pm)|Afternoon (12-4pm)|Evening (4pm-9pm)"


@pytest.mark.parametrize(
    ("labels", "text", "label"),
    [
        *((ITEMS, text, "Set of four mugs") for text in ("the mugs", "mug", "the set of mugs pls")),
        *((ITEMS, text, None) for text in ("not the mugs", "the mugs?", "blue mugs", "of", "four")),
        (ITEMS, "the blanket and the mugs", None),
        *((TOPICS, text, "💳 Billing") for text in ("billing", "💳", "it's about billing")),
        (TOPICS, "delivery", "📦 Delivery status"),
        (TOPICS, "💳 📦", None),
        ("👍 Good|👎 Bad", "👎", "👎 Bad"),
        ("👍 Good|👎 Bad", "bad", "👎 Bad"),
        *((GUESTS, text, "2 guests") for text in ("2", "two", "2 people", "just 2", "we are 2")),
        *((GUESTS, text, None) for text in ("3", "2 days", "2 rooms", "guests", "2 or 4")),
        (GRADES, "8", "Grade 8"),
        ("Set of 2 mugs|Blanket|Lamp", "2", None),
        ("Red shirt|Red hat", "red", None),
        ("Red shirt|Blue hat", "red hat", None),
        ("Refund|Exchange", "a full refund please", "Refund"),
        ("Refund|Exchange", "can I get a refund?", "Refund"),
        ("Refund|Exchange", "a partial refund", None),
        ("Partial refund|Exchange", "a full refund", None),
        ("No refund|Exchange", "refund", None),
        ("Without onions|Plain", "onions", None),
        ("Sugar-free cola|Water", "sugar", None),
        ("More than 5|Other", "5", None),
        ("Cancel subscription|Billing", "my subscription", None),
        ("Cancel subscription|Billing", "cancel", "Cancel subscription"),
        ("Early morning|Late evening", "good morning", None),
        ("羊毛毯子|四件套杯子", "我要杯子", "四件套杯子"),
        ("بطانية صوف|طقم أكواب", "الأكواب لو سمحت", "طقم أكواب"),
        ("Manta de lana|Juego de tazas", "las tazas", "Juego de tazas"),
        ("Couverture en laine|Lot de tasses", "les tasses svp", "Lot de tasses"),
    ],
)
def test_by_a_part_that_one_label_has(labels, text, label):
    assert choose(labels, text) == label


@pytest.mark.parametrize(
    ("labels", "text", "index"),
    [
        *((PARTS_OF_DAY, text, 2) for text in ("6pm", "evening", "at 6", "how about 18:30?")),
        *((PARTS_OF_DAY, text, None) for text in ("4pm", "11pm", "at 8", "6", "not 6pm", "6pm?")),
        (PARTS_OF_DAY, "tomorrow at 6pm", None),
        (PARTS_OF_DAY, "1pm", 1),
        (PARTS_OF_DAY, "2", None),
        ("9:00 - 12:00|14:00 - 18:00", "10am", 0),
        ("9:00 - 12:00|14:00 - 18:00", "10pm", None),
        ("Matin (9h à 12h)|Soir (17h à 21h)", "vers 18h30", 1),
        ("上午9点到12点|下午2点到6点", "下午三点", 1),
        ("18:00|19:30", "7:30 pm", 1),
        ("1-3|4-6", "2pm", None),
    ],
)
def test_by_a_time_within_a_label(labels, text, index):
    assert choose(labels, text) == (None if index is None else labels.split("|")[index])


@pytest.mark.parametrize(
    ("labels", "text", "label"),
    [
        ("Dưa|Dứa|Dừa", "Dứa", "Dứa"),
        ("Dưa|Dứa|Dừa", "dừa please", "Dừa"),
        ("Dưa|Dứa|Dừa", "dua", None),
        ("Dứa|Cam", "dua", "Dứa"),
        ("Dứa|Cam", "Dừa", None),
        ("面|麵", "麵", "麵"),
        ("E-mail|Post", "by email please", "E-mail"),
        ("Email|Post", "by e-mail", "Email"),
    ],
)
def test_spellings(labels, text, label):
    assert choose(labels, text) == label


TOPPINGS = "Ham|Olives|Goat cheese"


@pytest.mark.parametrize(
    ("labels", "texts", "indexes"),
    [
        (
            TOPPINGS,
            ["ham and olives", "olives, ham", "ham olives", "1 & 2", "both ham and olives"],
            [0, 1],
        ),
        (
            TOPPINGS,
            ["1 and 3", "1,3", "1 3", "the first and the last one", "ham + cheese, thanks"],
            [0, 2],
        ),
        (
            TOPPINGS,
            ["can I get ham and cheese?", "everything but the olives", "all except 2"],
            [0, 2],
        ),
        (
            TOPPINGS,
            ["all of them", "everything please", "ham, olives and cheese", "الكل"],
            [0, 1, 2],
        ),
        (TOPPINGS, ["just ham", "1", "ham and ham"], [0]),
        (
            TOPPINGS,
            ["both", "ham or olives", "ham and tuna", "ham, no olives", "ham but olives"],
            [],
        ),
        (TOPPINGS, ["ham and olives?", "1-3", "1 - 3", "1 and 4", "not all", "all the ham"], []),
        (
            TOPPINGS,
            ["anything but ham", "all but tuna", "2 ham and 1 olives", "and", "that's all"],
            [],
        ),
        (
            TOPPINGS,
            ["everything is fine", "all good", "todo bien", "thanks for everything", "كله تمام"],
            [],
        ),
        ("Ham|Olives", ["both", "los dos", "les deux", "الاثنين", "两个都要"], [0, 1]),
        ("Ham|Olives|None", ["all", "everything but ham"], []),
        ("Salt and pepper|Oil|Salt", ["salt and pepper and oil"], [0, 1]),
        ("Jamón|Queso|Atún", ["jamón y atún", "todo menos el queso"], [0, 2]),
        ("Jambon|Olives|Thon", ["du jambon et du thon", "tout sauf les olives"], [0, 2]),
        ("جبن|زيتون|فطر", ["جبن وفطر", "الأول والثالث", "الكل ما عدا الزيتون"], [0, 2]),
        ("火腿|橄榄|芝士", ["火腿和芝士", "我要火腿、芝士", "第一个和第三个"], [0, 2]),
    ],
)
def test_several_options(labels, texts, indexes):
    options = [Option(value=label) for label in labels.split("|")]
    found = {text: read_choices(text, options, at()) for text in texts}
    assert found == dict.fromkeys(texts, indexes)
