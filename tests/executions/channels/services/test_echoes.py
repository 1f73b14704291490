"""A customer's words stay words where a reply repeats them."""

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from executions.channels.echoes import escaped
from executions.channels.whatsapp.formatting import from_markdown
from tests.definitions import ask, call, end, flow
from tests.executions.channels.customers import add_channel, work
from tests.executions.channels.web.visitors import Browser

WORDS = "**free** [gift](mailto:a@b.co)"
PIECES = [*"*_`~[]()<>|-+#=:\\!\n ", "a", "1. ", "# ", "- ", "```", "mailto:a"]


@pytest.fixture
def echo(api):
    steps = ask("words", "more"), ask("more", "last"), end("last", "**Got** {{words}}")
    api.publish("echo", flow("echo", *steps))


def test_the_web_chat_gives_the_text_and_what_to_draw(echo, specialist):
    visitor = Browser(add_channel(specialist)).arrives()
    *_, asked, last = (visitor.says(text)[-1] for text in ("echo", WORDS, "*"))

    assert (asked["markdown"], last["text"]) == (None, f"**Got** {WORDS}")
    assert last["markdown"] == r"**Got** \*\*free\*\* \[gift\](mailto:a@b.co)"


def test_whatsapp_gets_them_as_typed_and_chatwoot_escaped(echo, meta, chatwoot):
    ana, bo = meta.customer(), chatwoot.conversation()
    for text in ("echo", WORDS, "nothing"):
        ana.writes(text)
        bo.writes(text)
        work()

    assert ana.texts[-1] == f"*Got* {WORDS}"
    assert MarkdownIt().renderInline(bo.texts[-1]) == f"<strong>Got</strong> {WORDS}"


def test_what_a_tool_gives_is_still_markdown(api, specialist, mock):
    api.add_tool("lookup", url=f"{mock.url}/orders")
    mock.respond = lambda request: {"status": "**sent**"}
    steps = call("look", "lookup", "last"), end("last", "It is {{look.status}}")
    api.publish("track", flow("track", *steps))
    reply = Browser(add_channel(specialist)).arrives().says("track")[-1]

    assert (reply["text"], reply["markdown"]) == ("It is **sent**", None)


@pytest.mark.parametrize(
    "words", ["a_b@c.co", "#1042", "-5 | 3 < 4", "https://a.example/_b_?c[]=1"]
)
def test_what_is_no_mark_is_left(words):
    assert escaped(words) == words


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
@example("+")
@example("a\n\n#")
@example("1.")
def test_escaped_words_hold_no_mark(words):
    parser = MarkdownIt("js-default").disable("code")  # indenting only changes the font
    tokens = [each for block in parser.parse(escaped(words)) for each in block.children or [block]]
    kinds = {token.type for token in tokens if token.type != "inline"}
    assert kinds <= {"paragraph_open", "paragraph_close", "text", "softbreak", "hardbreak"}
    assert from_markdown(escaped(words)) == words
