from datetime import datetime, timedelta

from django import template
from django.utils import timezone
from django.utils.timesince import timesince

from executions.inbox.queries import count_waiting_for
from executions.models import Conversation

register = template.Library()
register.simple_tag(count_waiting_for)


@register.filter
def customer_name(conversation: Conversation) -> str:
    return conversation.customer


@register.filter
def elapsed(since: datetime) -> str:
    is_recent = timezone.now() - since < timedelta(minutes=1)
    return "under a minute" if is_recent else timesince(since, depth=1)
