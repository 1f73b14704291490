import pytest
from hypothesis import given
from hypothesis import strategies as st

from executions.channels.whatsapp.formatting import from_markdown


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("**Sent** on *Monday*, ~~not~~ ***now***", "*Sent* on _Monday_, ~not~ *_now_*"),
        ("## Returns **now**\n\n* one\n* two", "*Returns now*\n\n* one\n* two"),
        (
            "See [our **page**](https://a.example/x_(1)).",
            "See our *page* (https://a.example/x_(1)).",
        ),
        ("[https://a.example](https://a.example)", "https://a.example"),
        ("**<https://a.example>**", "*https://a.example*"),
        ('![](https://a.example/a.png "A")', "https://a.example/a.png"),
        ("```python\na = **b**\n```", "```a = **b**```"),
        (r"order\_id \*", "order_id *"),
        ("**مرحبا** 订单**已发货**了", "*مرحبا* 订单*已发货*了"),
    ],
)
def test_markdown_becomes_whatsapps_marks(markdown, shown):
    assert from_markdown(markdown) == shown


@pytest.mark.parametrize(
    "text",
    ["2*3*4", "**** **** 4242", "a_b_c@example.com", "`**a**`", "#1042", r"C:\new", "1. a\n2. b"],
)
def test_what_only_looks_like_markdown_is_left(text):
    assert from_markdown(text) == text


PIECES = ["*", "**", "~~", "# ", "[", "](", ")", "`", "```\n", "\n", " ", "a", "\\", "http://a"]


@given(st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_it_never_grows(text):
    assert len(from_markdown(text)) <= len(text)
