"""The chat's page, and the script that frames it on another site."""

import json
from functools import cache
from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotFound
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import cache_control
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from executions.channels.web.adapter import WebChat
from executions.channels.web.colors import palette
from executions.channels.web.config import WebConfig
from executions.models import Channel
from skills.services import limits
from skills.services.text.tables import table_beside

_LAUNCHER_WORDS = ("title", "open", "open_unread", "close")


@require_safe
@gzip_page
@xframe_options_exempt  # that header cannot name sites, and frame-ancestors can
@cache_control(no_cache=True)
def page(request: HttpRequest, channel: UUID) -> HttpResponseBase:
    if (found := _find(channel)) is None:
        return render(request, "executions/chat/unavailable.html", {"words": _words()}, status=404)
    config, settings = found
    settings |= {
        "words": _words(),
        "greeting": config.greeting,
        "message_chars": limits.MESSAGE_CHARS,
    }

    @csp_replace({"frame-ancestors": ["'self'", *config.allowed_origins]})
    def framed(request: HttpRequest) -> HttpResponse:
        return render(request, "executions/chat/page.html", {"settings": settings})

    return framed(request)


@require_safe
@gzip_page
def widget_script(request: HttpRequest, channel: UUID) -> HttpResponse:
    if (found := _find(channel)) is None:
        return HttpResponseNotFound("// There is no such chat, or it is off.", "text/javascript")
    config, settings = found
    settings |= {
        "words": {
            language: {name: words[name] for name in _LAUNCHER_WORDS}
            for language, words in _words().items()
        },
        "allowed_origins": config.allowed_origins,
        "styles": render_to_string("executions/chat/launcher.css"),
    }
    return HttpResponse(
        render_to_string("executions/chat/widget.js", {"settings": json.dumps(settings)}),
        "text/javascript; charset=utf-8",
        headers={"Cache-Control": "public, max-age=60"},
    )


def _find(channel_id: UUID) -> tuple[WebConfig, dict[str, Any]] | None:
    """The config, and the part of it that both the page and the script show to anyone."""
    channels = Channel.across_organizations.select_related("specialist")
    if (channel := channels.filter(pk=channel_id, kind="web", enabled=True).first()) is None:
        return None
    config = WebChat(channel).config
    return config, {
        "title": config.title,
        "palette": palette(config.color),
        "default_language": channel.specialist.settings.default_language,
    }


@cache
def _words() -> dict[str, dict[str, str]]:
    return table_beside(__file__, "words.toml")
