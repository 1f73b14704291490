from copy import deepcopy

from hypothesis import given
from hypothesis import strategies as st

from skills.services.definition import Definition
from skills.services.definition.draft_language import with_explicit_language
from skills.services.validation.parsing import parse

PLAIN = {
    "name": "Returns",
    "response_templates": [{"name": "Sorry", "text": "We are sorry."}],
    "escalation_rules": [{"keywords": ["lawyer"], "reason": "Legal", "messages": "One moment."}],
    "steps": [
        {"id": "hello", "type": "message", "messages": "Hello."},
        {
            "id": "why",
            "type": "collect_input",
            "input_prompt": "Why?",
            "input_key": "why",
            "input_validation": {
                "type": "choice",
                "error_message": "Pick one.",
                "options": ["Broken", {"value": "late", "label": "Late"}, {"value": "other"}],
            },
        },
        {
            "id": "call",
            "type": "tool_call",
            "tool_name": "returns",
            "tool_input": {"messages": "why", "note": {"value": {"messages": "Not a text"}}},
            "tool_result_message": "Done.",
        },
        {"id": "person", "type": "transfer", "transfer_reason": "Odd", "messages": {"fr": "Voilà"}},
        {"id": "bye", "type": "end", "messages": "Bye."},
    ],
}


def test_a_draft_means_the_same_under_any_default_language():
    before = deepcopy(PLAIN)
    explicit = with_explicit_language(PLAIN, "es")
    meant = parse(Definition, PLAIN, default_language="es")
    assert parse(Definition, explicit, default_language="ar") == meant
    assert before == PLAIN


def test_an_unfinished_draft_keeps_all_that_it_has():
    draft = {"steps": [{"messages": "Hi", "colour": "red"}, 7, {"input_validation": []}], "name": 1}
    assert with_explicit_language(draft, "en") == {
        "steps": [{"messages": {"en": "Hi"}, "colour": "red"}, 7, {"input_validation": []}],
        "name": 1,
    }


KEYS = st.sampled_from(["steps", "messages", "type", "input_validation", "options", "label", "en"])
ANYTHING = st.recursive(
    st.none() | st.integers() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@given(st.dictionaries(KEYS, ANYTHING))
def test_a_language_once_written_out_stays(draft):
    explicit = with_explicit_language(draft, "en")
    assert with_explicit_language(explicit, "ar") == explicit
