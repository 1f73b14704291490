"""Messages about which customers were asked which skill they meant, and what they chose."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import OuterRef, Subquery

from executions.insights.replaying import (
    CHARS_REPLAYED,
    MESSAGES_REPLAYED,
    RecentMessage,
    StoredMessage,
    distinct_messages,
    read_some,
    sent_along,
    turns_of,
)
from executions.models import Turn
from skills.models import Specialist

# After this, a customer who has not replied is taken to have left.
_TIME_TO_REPLY = timedelta(minutes=30)


def recently_asked(specialist: Specialist, now: datetime) -> dict[str | None, list[RecentMessage]]:
    """By the id of the skill that was chosen; None if the customer chose none, or went on."""
    later = Turn.objects.of(specialist.organization_id).filter(
        thread=OuterRef("thread"), number__gt=OuterRef("number")
    )
    latest = (
        turns_of(specialist)
        .filter(routing=Turn.Routing.ASKED)
        .annotate(reply=Subquery(later.order_by("number").values("trace")[:1]))
        .order_by("-created_at")
        .values_list("id", "text", "request", "created_at", "reply")[:MESSAGES_REPLAYED]
    )
    by_choice: dict[str | None, list[StoredMessage]] = defaultdict(list)
    chars = 0
    for turn_id, text, request, asked_at, reply in read_some(latest, "text", "request", "reply"):
        if reply is not None or now - asked_at >= _TIME_TO_REPLY:
            by_choice[_chosen_in(reply)].append((turn_id, text, sent_along(request)))
            if (chars := chars + len(text)) >= CHARS_REPLAYED:
                break
    return {skill_id: distinct_messages(its) for skill_id, its in by_choice.items()}


def _chosen_in(trace: object) -> str | None:
    for event in trace if isinstance(trace, list) else ():
        match event:
            case {"type": "skill_chosen", "skill_id": str(skill_id)}:
                return skill_id
    return None
