import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.editor.diff import compare
from skills.editor.diff.fields import Comparer
from skills.editor.diff.naming import place_of
from skills.editor.diff.texts import compare_texts
from skills.services.definition import Definition
from skills.services.validation.parsing import Strict, parse
from tests.definitions import ask, call, flow, guidance, say, when


def marked(pieces):
    marks = {"added": "[+{}]", "removed": "[-{}]", "same": "{}", "skipped": "…"}
    return "".join(marks[piece.mark].format(piece.text) for piece in pieces)


def diff(old, new):
    """Of each section, by its title: its badges, then its changes."""
    return {
        section.title: section.badges + [f"{c.label}: {marked(c.pieces)}" for c in section.changes]
        for section in compare(old and parse(Definition, old), parse(Definition, new))
    }


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        ("Wait five days.", "Wait ten days.", "Wait [-five][+ten] days."),
        ("خلال خَمسة أيام", "خلال عشرة أيام", "خلال [-خَمسة][+عشرة] أيام"),
        ("退款需要五天", "退款需要十天", "退款需要[-五][+十]天"),
        ("Hi 👍🏽", "Hi 👍🏻", "Hi [-👍🏽][+👍🏻]"),
    ],
)
def test_texts_change_by_the_word(before, after, expected):
    assert marked(compare_texts(before, after)) == expected


@given(*[st.text("ab \t\r\n.退ب\u064e\u200d", max_size=200)] * 2)
def test_pieces_add_up_to_both_texts(before, after):
    pieces = compare_texts(before, after)
    assert "".join(each.text for each in pieces if each.mark != "added") == before
    assert "".join(each.text for each in pieces if each.mark != "removed") == after


def test_a_long_text_shows_only_what_is_near_a_change():
    half = "退款" * 12_499
    near = "退款" * 10
    assert (
        marked(compare_texts(f"{half}五{half}", f"{half}十{half}")) == f"…{near}[-五][+十]{near}…"
    )


def test_a_first_version_leaves_defaults_out():
    assert diff(None, flow("book", ask("day", validation={"type": "date"}))) == {
        "About": ["Name: [+Flow]"],
        "When it applies": ["Keywords: [+book]"],
        "day": [
            "Added",
            "Question › English: [+day?]",
            "Save the answer as: [+day]",
            "Kind of answer: [+Date]",
        ],
    }


def test_keywords_conditions_and_listed_items():
    old = guidance("a", "b", trigger={"conditions": [when("vip", "eq", 1)]})
    new = guidance("b", "c", trigger={"conditions": [when("vip", "eq", True)]})
    old["red_lines"], new["red_lines"] = [{"rule": "Old"}], [{"rule": "New"}, {"rule": "Old"}]
    assert diff(old, new) == {
        "When it applies": ["Keywords: [-a][+c]", "Only if: [-vip is 1][+vip is Yes]"],
        "Guidance": ["Red line 1 › Rule: [+New]"],
    }
    assert diff(new, new) == {}


def test_steps_are_matched_by_id():
    a, b, c, d = (say(name, name) for name in "abcd")
    old = flow("x", a, b, c, d, say("gone", "Bye"), call("t", "t", arguments={"id": "order"}))
    tool = call("t", "t", "a", arguments={"id": {"value": 7}})
    assert diff(old, flow("x", say("new", "Hi"), b, c, d, a, tool)) == {
        "new": ["Added", "Now starts the flow", "Message › English: [+Hi]"],
        "a": ["Moved to position 5"],
        "t": ["What to send › id: [-order][+7]", "Next step: [-Finish the flow][+a]"],
        "gone": ["Removed", "Message › English: [-Bye]"],
    }


def test_a_field_without_a_label_shows_by_itself():
    class Later(Strict):
        counter_examples: list[str] = []

    (change,) = Comparer({}).fields(Later(), Later(counter_examples=["no"]))
    assert (change.label, marked(change.pieces)) == ("Counter examples", "[+no]")


@pytest.mark.parametrize(
    ("path", "place"),
    [
        ("steps.0.input_validation.options.1.value", "Step 1, “day” › Option 2"),
        ("steps.0.next_step_id", "Step 1, “day” › Next step"),
        ("escalation_rules.0.keywords", "Escalation rules › Rule 1"),
        ("trigger.keywords.3", "When it applies › Keywords"),
        ("", ""),
    ],
)
def test_problems_are_placed_in_the_editors_words(path, place):
    assert place_of(path, flow("x", ask("day"))) == place


def test_the_fields_of_conversations_are_worded():
    def version(latest, correctable, of, moves, called):
        at = ask("at", validation={"type": "time", "max": latest}, correctable=correctable)
        left = {"key": "left", "operation": "subtract", "of": of}
        sums = {"id": "sums", "type": "set", "assignments": [left]}
        sub = {"id": "sub", "type": "call_flow", "skill": called}
        return flow("x", at, sums, sub, escalation_rules=[{"moves": moves}])

    old = version("17:00", None, ["a", {"value": 1}], ["human"], "check-id")
    new = version("17:30", False, [{"value": 1}, "a"], ["human", "dont_know"], "check-age")
    assert diff(old, new) == {
        "at": [
            "Latest: [-17:00][+17:30]",
            "The customer may correct the answer: [-Only if they gave it themselves][+Never]",
        ],
        "sums": ["Values: [-left = a − 1][+left = 1 − a]"],
        "sub": ["Flow: [-check-id][+check-age]"],
        "Escalation rules": [
            "Rule 1 › Or when the customer: [+does not know the answer]",
        ],
    }
    assert place_of("steps.0.input_validation.max", new) == "Step 1, “at” › Latest"


def test_an_answer_changes_by_its_language():
    old, new = (guidance("a", answer={"en": f"We open at {hour}"}) for hour in ("nine", "ten"))
    changed = "Answer for customers › English: We open at [-nine][+ten]"
    assert diff(old, new) == {"Guidance": [changed]}
