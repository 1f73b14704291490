import gzip
import tomllib
from pathlib import Path
from uuid import uuid4

import pytest
from django.contrib.staticfiles import finders
from hypothesis import example, given
from hypothesis import strategies as st

from executions.channels import web
from executions.channels.web import colors
from tests.executions.channels.customers import add_channel

FILES = Path(finders.find("executions/chat"))
SECRET = "a secret that is long enough"


def test_only_allowed_sites_can_frame_the_page(client, specialist):
    channel = add_channel(specialist, allowed_origins=["shop.example", "*.help.example"])
    response = client.get(channel.path)
    policy = response["Content-Security-Policy"].split("; ")
    assert "frame-ancestors 'self' https://shop.example https://*.help.example" in policy
    assert "default-src 'self'" in policy
    assert "X-Frame-Options" not in response
    assert not response.cookies


@pytest.mark.parametrize("name", ["", "widget.js"])
def test_settings_stay_text_and_secrets_stay_out(client, specialist, name):
    title = '"</script><img src=x>'
    secrets = {"identity_secret": SECRET}
    channel = add_channel(specialist, secrets=secrets, title=title, greeting=title)
    body = client.get(channel.path + name).text
    assert "<img" not in body
    assert SECRET not in body


@pytest.mark.parametrize("name", ["", "widget.js"])
def test_only_a_web_chat_that_is_on_is_served(client, specialist, name):
    off, whatsapp = add_channel(specialist), add_channel(specialist, "whatsapp")
    off.enabled = False
    off.save()
    for channel_id in (off.id, whatsapp.id, uuid4()):
        assert client.get(f"/chat/{channel_id}/{name}").status_code == 404


def test_all_that_a_site_loads_is_under_30_kb_compressed(client, specialist):
    path = add_channel(specialist).path
    bodies = [client.get(path + name).content for name in ("", "widget.js")]
    bodies += [file.read_bytes() for file in FILES.iterdir()]
    assert sum(len(gzip.compress(body)) for body in bodies) < 30_000


def test_every_language_has_every_word():
    words = tomllib.loads(Path(web.__file__).with_name("words.toml").read_text("utf-8"))
    assert list(words) == ["en", "ar", "zh", "es", "fr"]
    assert all(each.keys() == words["en"].keys() for each in words.values())


@given(st.binary(min_size=3, max_size=3))
@example(b"\x77\x77\x77")
def test_any_colour_gives_readable_text(color):
    shades = colors.palette(f"#{color.hex()}")
    accent, on_accent, on_light, on_dark = (bytes.fromhex(each[1:]) for each in shades.values())
    assert accent == color
    assert colors.contrast(on_accent, accent) >= 4.5
    assert colors.contrast(on_light, colors.LIGHT_BUBBLE) >= 4.5
    assert colors.contrast(on_dark, colors.DARK_BUBBLE) >= 4.5


def test_the_colours_are_measured_against_the_real_backgrounds():
    assert colors.contrast(colors.BLACK, colors.WHITE) == pytest.approx(21)
    assert colors.contrast((0x76,) * 3, colors.WHITE) == pytest.approx(4.54, abs=0.01)
    for bubble in (colors.LIGHT_BUBBLE, colors.DARK_BUBBLE):
        assert f"--bubble: #{bytes(bubble).hex()};" in (FILES / "chat.css").read_text()
