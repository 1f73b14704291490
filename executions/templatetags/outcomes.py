from babel.numbers import format_compact_decimal
from django import template

from executions.admin.checklist import FirstStep, first_steps
from executions.admin.plots import in_words
from executions.models import Episode
from skills.admin.base import SpecialistPage
from skills.models.bounds import MOST_COUNTED

register = template.Library()
register.filter("duration", in_words)


@register.filter
def roughly(seconds: int) -> str:
    return in_words(round(seconds / (unit := 3_600 if seconds > 7_200 else 60)) * unit or seconds)


@register.filter
def compact(number: int) -> str:
    return format_compact_decimal(number, locale="en", fraction_digits=1)


@register.filter
def percent(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    return f"{min(max(share, 0.01), 0.99) if 0 < share < 1 else share:.0%}"


@register.filter
def reason_label(reason: str) -> str:
    return Episode.Reason(reason).label


@register.simple_tag
def first_steps_of(view: SpecialistPage) -> list[FirstStep]:
    return first_steps(view, [view.specialist]).get(view.specialist.id, [])


@register.filter
def counted(count: int) -> str:
    """Of a count that stopped just past `MOST_COUNTED`."""
    return f"more than {MOST_COUNTED:,}" if count > MOST_COUNTED else f"{count:,}"
