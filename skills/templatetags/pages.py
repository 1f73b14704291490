"""Tags that every admin template has."""

from typing import Any

from django import template
from django.template import Context
from django.templatetags.static import static
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def page_url(context: Context, name: str, /, **parts: Any) -> str:
    """A page's address. What is not given is as in the current page's."""
    return str(context["view"].url(name, **parts))


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("skills/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )
