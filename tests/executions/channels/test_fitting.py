from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from executions.channels.fitting import fit
from executions.channels.plain_text import without_markdown
from executions.models import ChannelMessage
from skills.services.settings import SpecialistSettings
from tests.executions.channels.relay import SMALL


def fitted(capabilities=SMALL, **fields):
    message = ChannelMessage(sender="bot", **fields)
    return fit([message], capabilities, SpecialistSettings())


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["a", "b" * 70, " ", "\n", "\n\n", ". ", "。"]), max_size=40))
def test_long_text_is_split_whole_and_only_its_end_has_buttons(pieces):
    text = "".join(pieces) + "?"
    *first, last = fitted(text=text, choices=[{"value": 1, "label": "One"}], question_id="q")

    assert all(0 < len(each.text) <= SMALL.text_chars and not each.choices for each in first)
    assert 0 < len(last.text) <= SMALL.text_chars_with_buttons
    assert (len(last.choices), last.question_id) == (1, "q")
    assert "".join("".join(each.text for each in [*first, last]).split()) == "".join(text.split())


@pytest.mark.parametrize("labels", [list("abcd"), ["a", "b" * 21], ["a", "a"]])
def test_too_many_long_or_equal_labels_are_numbered(labels):
    [sent] = fitted(text="Which?", choices=[{"value": each, "label": each} for each in labels])
    assert sent.text.startswith("Which?\n\n1. a\n2. ") and not sent.choices


def test_sources_that_the_text_does_not_name_are_added_in_its_language():
    sources = [{"title": "A", "url": "https://x.test/a"}, {"title": "Envíos", "url": None}]
    plain = replace(SMALL, markdown=False)
    [sent] = fitted(plain, text="**Ver** https://x.test/a", sources=sources, language="es")
    assert sent.text == "Ver https://x.test/a\n\nFuente: Envíos"


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("# Title\n* **bold _and_ more**, *so*.", "Title\n- bold and more, so."),
        (
            '[Help](https://x.test/a_(b) "t") <https://x.test>',
            "Help (https://x.test/a_(b)) https://x.test",
        ),
        ("[https://x.test](https://x.test)", "https://x.test"),
        ("Run `a *b* c`\n```sh\n# it\n```", "Run a *b* c\n# it"),
    ],
)
def test_markdown_loses_its_marks(markdown, plain):
    assert without_markdown(markdown) == plain


@pytest.mark.parametrize(
    "text", ["2*3*4 and 2 * 3", "_a_@x.test a_b_c", "**** 1234", "https://x.test/_a_/", "7. <b> #5"]
)
def test_what_only_looks_like_markdown_stays(text):
    assert without_markdown(text) == text
