from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.timesince import timesince

from executions.inbox.queries import count_waiting_for
from executions.models import Conversation
from skills.services import limits

register = template.Library()
register.simple_tag(count_waiting_for)


@register.filter
def contact(conversation: Conversation) -> dict[str, str]:
    """Of one that has its `last_request`. The rest of the context is not for agents."""
    context = (getattr(conversation, "last_request", None) or {}).get("context") or {}
    known = {key: context.get(key) for key in ("name", "phone", "email")}
    texts = {key: value.strip() for key, value in known.items() if isinstance(value, str)}
    return {key: text[: limits.NAME_CHARS] for key, text in texts.items() if text}


@register.filter
def customer_name(conversation: Conversation) -> str:
    if known := contact(conversation):
        return next(iter(known.values()))
    kind, _, id_ = conversation.customer.partition(":")
    return f"Visitor {id_[:4]}" if kind == "visitor" and id_ else conversation.customer


@register.filter
def elapsed(since: datetime) -> str:
    is_recent = timezone.now() - since < timedelta(minutes=1)
    return "under a minute" if is_recent else timesince(since, depth=1)
