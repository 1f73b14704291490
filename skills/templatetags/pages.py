"""Tags that every admin template has."""

import json
import secrets
from typing import Any

from django import template
from django.template import Context
from django.templatetags.static import static
from django.utils.html import format_html

from skills.admin import once

register = template.Library()


@register.simple_tag(takes_context=True)
def page_url(context: Context, name: str, /, **parts: Any) -> str:
    """A page's address. What is not given is as in the current page's."""
    return str(context["view"].url(name, **parts))


@register.simple_tag
def submission_field() -> str:
    """Goes in each form that creates something, so that a double click creates one."""
    token = secrets.token_urlsafe()
    return format_html('<input type="hidden" name="{}" value="{}">', once.FIELD, token)


@register.simple_tag
def submission_attribute() -> str:
    """The same for a button that posts by itself."""
    return format_html('hx-vals="{}"', json.dumps({once.FIELD: secrets.token_urlsafe()}))


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("skills/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )
