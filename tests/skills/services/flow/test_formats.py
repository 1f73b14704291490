from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skills.services.flow.formats import Style, format_value
from skills.services.flow.tool_calls import ToolResult
from skills.services.text.masking import MASK
from tests.definitions import ask, call, end, flow
from tests.skills.services.chat import Chat

EVERY_FORMAT = [None, "date", "time", "number", "money:USD", "label", "list", "list:name"]
MUG = {"sku": "M1", "name": {"en": "Mug", "ar": "كوب"}, "price": 19.9}
TOPICS = [
    {"value": "bill", "label": {"en": "Bills of {{context.name}}", "ar": "الفواتير"}},
    "Other",
]


def shown(value, format=None, language="en", **style):
    """With the no-break spaces of CLDR as plain ones."""
    text = format_value(value, format, Style(language, **style))
    return text.replace("\u202f", " ").replace("\xa0", " ")


@pytest.mark.parametrize(
    ("value", "format", "language", "region", "text"),
    [
        ("2026-03-02", "date", "en", "US", "Monday, March 2, 2026"),
        ("2026-03-02", "date", "en", "GB", "Monday, 2 March 2026"),
        ("2026-03-02", "date", "en-GB", "US", "Monday, 2 March 2026"),
        ("2026-03-02", "date", "ar", "US", "الاثنين، 2 مارس 2026"),
        ("2026-03-02", "date", "zh", None, "2026年3月2日星期一"),
        ("2026-03-02", "date", "tlh", "AQ", "Monday, March 2, 2026"),
        ("19:30", "time", "en", "US", "7:30 PM"),
        ("19:30:15", "time", "fr", "FR", "19:30"),
        (1234567.125, "number", "es", "ES", "1.234.567,125"),
        (0.1 + 0.2, "number", "fr", None, "0,3"),
        (str(10**30), "number", "en", None, "1" + ",000" * 10),
        (19.9, "money:USD", "en", "US", "$19.90"),
        ("1219.9", "money:eur", "fr", "FR", "1 219,90 €"),
        (2.665, "money:USD", "en", "US", "$2.67"),
        (500, "money:JPY", "en", "US", "¥500"),
        (1.5, "money:KWD", "en", "US", "KWD1.500"),
        ([1, 2.5], "money:USD", "en", "US", "$1.00, $2.50"),
        ([MUG, {"name": "Tea\npot"}, {}], "list:name", "ar", None, "كوب\nTea pot"),
        (["a", 2, None], "list", "en", None, "a\n2"),
    ],
)
def test_formats(value, format, language, region, text):
    assert shown(value, format, language, region=region) == text


def test_a_currencys_sign_stays_after_its_letters_in_arabic():
    assert shown(24, "money:USD", "ar") == "\u200f24.00 US$\u200e"
    assert shown(24, "money:EUR", "ar") == "\u200f24.00 €"
    assert shown(24, "money:CAD", "en") == "CA$24.00"


def test_an_unknown_language_falls_back_to_the_default_one():
    assert shown("2026-03-02", "date", "tlh", default_language="fr") == "lundi 2 mars 2026"


def test_a_timestamp_is_shown_in_the_specialists_zone():
    late, dubai = "2026-03-01T22:30:00Z", ZoneInfo("Asia/Dubai")
    assert shown(late, "date", zone=dubai) == "Monday, March 2, 2026"
    assert shown(late, "time", zone=dubai) == "2:30 AM"
    assert shown(late, "time") == shown("2026-03-01 22:30", "time", zone=dubai) == "10:30 PM"


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.1 + 0.2, "0.3"),
        (100.1 - 100, "0.1"),
        (0.1 + 0.2 - 0.3, "0"),
        (123456789.1 + 0.2, "123456789.3"),
        (1e-12, "0.000000000001"),
        (1234567890123456.0, "1234567890123456"),
        ("2026-03-02", "2026-03-02"),
        ([True, None, "a"], "Yes, a"),
        ({"ar": "كوب", "en_US": "Mug"}, "Mug"),
        ({"ar": "كوب", "en": None}, "كوب"),
        ([MUG, MUG], "Mug, Mug"),
        ({"street": "1 High St", "zip": 12345, "main": True, "geo": [1, 2]}, "1 High St, 12345"),
        ({"id": "7", "sku": "M1"}, "7, M1"),
    ],
)
def test_values_with_no_format(value, text):
    assert shown(value) == text


@pytest.mark.parametrize("format", EVERY_FORMAT)
@pytest.mark.parametrize("value", [MASK, "soon", "2026-02-31", "25:61", "NaN", "1,250"])
def test_what_does_not_fit_is_shown_as_it_is(value, format):
    assert shown(value, format) == value


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.recursive(
        st.none()
        | st.booleans()
        | st.integers()
        | st.floats(allow_nan=False, allow_infinity=False)
        | st.sampled_from(["0001-01-01T00:00+14:00", "9999-12-31T23:59-12:00", "9" * 5000, ""]),
        lambda inner: (
            st.lists(inner) | st.dictionaries(st.sampled_from(["en", "name", "a"]), inner)
        ),
        max_leaves=5,
    )
)
def test_no_value_crashes_or_comes_out_as_json(value):
    for format in EVERY_FORMAT:
        assert "{" not in shown(value, format, zone=ZoneInfo("UTC"))


def test_a_label_is_the_chosen_options_in_the_turns_language():
    copy = {"id": "copy", "type": "set", "assignments": [{"key": "same", "of": ["topic"]}]}
    steps = [
        ask("topic", "copy", validation={"type": "choice", "options": TOPICS}),
        copy | {"next_step_id": "done"},
        end("done", "{{topic}}: {{topic|label}}, {{same|label}}"),
    ]
    for language, label in ("en", "Bills of Sam"), ("ar", "الفواتير"):
        chat = Chat({"f": flow("go", *steps)})
        chat.say("go", context={"name": "Sam"})
        assert chat.say("", choice="bill", language=language).reply == f"bill: {label}, {label}"


def test_a_sensitive_choice_has_no_label():
    question = ask(
        "topic", "done", validation={"type": "choice", "options": TOPICS}, sensitive=True
    )
    chat = Chat({"f": flow("go", question, end("done", "{{topic|label}}"))})
    chat.say("go")
    assert chat.say("", choice="bill").reply == MASK


def test_a_chosen_item_is_shown_by_its_label_and_agents_get_all_of_it():
    source = {"path": "order.items", "value": "sku", "label": "says"}
    item = {"sku": "M1", "says": {"en": "A mug", "ar": "كوب"}, "price": 19.9}
    steps = [
        call("order", "lookup", "item"),
        ask("item", "over", validation={"type": "choice", "options_from": source}),
        {
            "id": "over",
            "type": "transfer",
            "messages": "{{item}} / {{item|label}} / {{item.says}} / {{item.price|money:USD}}",
            "transfer_reason": "{{item}}",
        },
    ]
    chat = Chat(
        {"f": flow("go", *steps)}, tool=lambda _: ToolResult({"items": [item]}), tools=["lookup"]
    )
    chat.say("go")
    turn = chat.say("", choice="M1")
    assert turn.reply == "A mug / A mug / A mug / $19.90"
    assert turn.transfer.reason == '{"sku":"M1","says":{"en":"A mug","ar":"كوب"},"price":19.9}'


def test_a_called_flows_choice_has_its_label():
    step = {"id": "pick", "type": "call_flow", "skill": "pick", "result_key": "picked"}
    skills = {
        "f": flow("go", step | {"next_step_id": "done"}, end("done", "{{picked.topic|label}}")),
        "pick": flow("pick", ask("topic", validation={"type": "choice", "options": TOPICS})),
    }
    chat = Chat(skills)
    chat.say("go")
    assert chat.say("", choice="bill", language="ar").reply == "الفواتير"


def test_several_chosen_options_give_their_labels():
    options = [{"value": "h", "label": "Ham"}, {"value": "o", "label": "Olives"}]
    question = ask(
        "on", "done", validation={"type": "choice", "options": options, "multiple": True}
    )
    chat = Chat({"f": flow("go", question, end("done", "{{on|label}}"))})
    chat.say("go")
    assert chat.say("ham and olives").reply == "Ham, Olives"
