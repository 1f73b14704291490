import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from executions.channels.web.config import WebConfig
from skills.services.errors import Invalid
from skills.services.validation.parsing import parse


def allowing(*origins):
    return parse(WebConfig, {"allowed_origins": list(origins)})


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("shop.example", "https://shop.example"),
        (" HTTPS://Shop.Example/help?from=https://a.example#top\n", "https://shop.example"),
        ("https://shop.example/help me", "https://shop.example"),
        ("https://shop.example:443/", "https://shop.example"),
        ("shop.example:8443/*", "https://shop.example:8443"),
        ("shop.example/?next=https://a.example", "https://shop.example"),
        ("http://shop.example:80", "http://shop.example"),
        ("localhost:3000", "http://localhost:3000"),
        ("127.0.0.1:8080/", "http://127.0.0.1:8080"),
        ("[::1]:8080", "http://[::1]:8080"),
        ("Bücher.example", "https://xn--bcher-kva.example"),
        ("*.shop.example", "https://*.shop.example"),
        ("*", "*"),
    ],
)
def test_an_origin_is_read_as_a_browser_would_send_it(typed, origin):
    assert allowing(typed, origin).allowed_origins == [origin]


@pytest.mark.parametrize(
    "typed",
    [
        *("", "null", "https://", "ftp://a.example", "file:///index.html", "me@shop.example"),
        *("a.example b.example", "a.example,b.example", "https://a.example/, https://b.example/"),
        *("a.example; script-src *", "shop*.example", "a.example:99999", "a.example:*", "*."),
    ],
)
def test_what_is_no_origin_is_refused_by_its_place(typed):
    with pytest.raises(Invalid, match=r"allowed_origins\.1: This must be the address of one site"):
        allowing("shop.example", typed)


@pytest.mark.parametrize(
    ("allowed", "origin", "is_allowed"),
    [
        ("shop.example", "https://shop.example", True),
        ("shop.example", "http://shop.example", False),
        ("shop.example", "https://shop.example:8443", False),
        ("shop.example", "https://shop.example.rival.example", False),
        ("shop.example", "https://www.shop.example", False),
        ("*.shop.example", "https://eu.www.shop.example", True),
        ("*.shop.example", "https://shop.example", False),
        ("*.shop.example", "https://myshop.example", False),
        ("*.shop.example", "https://rival.example/.shop.example", False),
        ("*", "http://any.example:81", True),
        ("*", "null", False),
    ],
)
def test_an_origin_is_allowed_only_as_a_whole(allowed, origin, is_allowed):
    assert allowing(allowed).allows(origin) == is_allowed


PIECES = ["https://", "http://", "*.", "shop", "É", ".example", ":80", ":443", "[::1]", "%2e"]


@given(st.lists(st.sampled_from([*PIECES, *" /?#@;,'\n:.\\"]) | st.text(max_size=2), max_size=6))
def test_whatever_is_taken_is_settled_and_safe_in_a_header(pieces):
    try:
        config = allowing("".join(pieces))
    except Invalid:
        return
    assert re.fullmatch(r"[a-z0-9_.:/*\[\]-]+", config.allowed_origins[0])
    assert parse(WebConfig, config.model_dump()) == config


@pytest.mark.parametrize(("typed", "color"), [(" 2F5BEA ", "#2f5bea"), ("#0aF", "#00aaff")])
def test_a_colour_has_six_digits(typed, color):
    assert parse(WebConfig, {"color": typed}).color == color


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("color", "red; background: url(x)"),
        ("identity_secret", "x" * 2001),
        ("greeting", {"en": "x" * 2001}),
        ("title", "x" * 201),
        ("messages_per_visitor", 0),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(Invalid, match=f"^{name}: "):
        parse(WebConfig, {name: value})
