"""Tags that every admin template has."""

import json
import secrets
from typing import Any

from django import template
from django.template import Context
from django.templatetags.static import static
from django.utils.html import format_html

from skills.admin import once
from skills.admin.model_download import download_of
from skills.catalog.live import catalog_of
from skills.language_models.troubles import troubles_of
from skills.models import Review, Skill, Specialist
from skills.services.checks.classification import classification_warnings
from skills.services.checks.languages import language_warnings
from skills.services.text.direction import direction_of
from skills.tools.hand_overs import failing_hand_overs

register = template.Library()
register.filter("direction", direction_of)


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


@register.inclusion_tag("skills/parts/model_download.html", takes_context=True)
def model_download(context: Context) -> dict[str, Any]:
    """The progress of the model that the page's specialist waits for, if it does."""
    view = context["view"]
    return {"view": view, "can": context["can"], **download_of(view.specialist)}


@register.inclusion_tag("skills/parts/model_troubles.html", takes_context=True)
def model_troubles(context: Context, specialist: Specialist) -> dict[str, Any]:
    """A notice if its language model keeps failing, or the day's calls are used up."""
    return {"view": context["view"], "specialist": specialist, "troubles": troubles_of(specialist)}


@register.inclusion_tag("skills/parts/hand_over_troubles.html", takes_context=True)
def hand_over_troubles(context: Context, specialist: Specialist) -> dict[str, Any]:
    """A notice if its hand-over tool has not been told of some hand-overs."""
    failing = failing_hand_overs(specialist)
    last = failing.first() if specialist.hand_over_tool_name else None
    trouble = {"last": last, "count": last and failing.count(), "specialist": specialist}
    return {"view": context["view"], "can": context["can"], **trouble}


@register.inclusion_tag("skills/parts/language_warnings.html", takes_context=True)
def unknown_languages(context: Context) -> dict[str, Any]:
    """Of languages that the engine has no words in, and of rules that it cannot make fire."""
    settings = catalog_of(context["view"].specialist).settings
    return {"warnings": [*language_warnings(settings), *classification_warnings(settings)]}


@register.simple_tag
def pending_reviews(specialist: Specialist) -> int:
    return specialist.reviews.filter(status=Review.Status.PENDING).count()


@register.inclusion_tag("skills/parts/review_notice.html", takes_context=True)
def review_notice(context: Context, skill: Skill) -> dict[str, Any]:
    """A notice if its latest review is waiting, or has rejected the draft as it stands."""
    latest = skill.reviews.defer("definition").order_by("created_at").last()
    return {"view": context["view"], "review": latest}


@register.simple_tag
def icon(name: str) -> str:
    sprite = static("skills/icons.svg")
    return format_html(
        '<svg class="icon" aria-hidden="true"><use href="{}#{}"/></svg>', sprite, name
    )
