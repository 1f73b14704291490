"""Specialists' outcomes over their last days, in the same few queries whatever the traffic."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from operator import itemgetter
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import OuterRef, Subquery, UUIDField
from django.utils import timezone
from pydantic import BaseModel, Field

from executions.models import Tally, Turn
from executions.outcomes.figures import Figures, losses, uses, zone_of
from skills.models import AuditEntry, Skill, Specialist

DEFAULT_DAYS = 30
_MOST_SKILLS = 5


class Publish(BaseModel):
    skill: str
    version: int


class OutcomeDay(BaseModel):
    day: date
    figures: Figures
    publishes: list[Publish]


class LosingSkill(BaseModel):
    id: UUID
    slug: str
    name: str
    lost: int
    conversations: int = Field(description="All that ended in the skill.")


class OutcomeReport(BaseModel):
    time_zone: str = Field(description="Of the days.")
    counted_until: datetime | None
    is_up_to_date: bool = Field(description="False while some messages are yet to be counted.")
    total: Figures
    losing_skills: list[LosingSkill]
    days: list[OutcomeDay] = Field(description="The last is today.")


def reports_of(specialists: Sequence[Specialist], length: int) -> list[OutcomeReport]:
    """Of the last `length` days of each."""
    now = timezone.now()
    zones = {each.id: zone_of(each) for each in specialists}
    since = now - timedelta(days=length + 1)  # early enough for any time zone
    tallies = Tally.across_organizations.filter(specialist__in=zones, day__gte=since.date())
    counts: dict[tuple[UUID, date], Counter[str]] = defaultdict(Counter)
    for id_, day, stored in tallies.values_list("specialist", "day", "counts"):
        counts[id_, day].update(stored)
    publishes = _publishes({each.organization_id for each in specialists}, zones, since)
    progress = _progress(list(zones))

    def report(id_: UUID) -> OutcomeReport:
        today = now.astimezone(zones[id_]).date()
        days = [today - timedelta(ago) for ago in reversed(range(length))]
        total = sum((counts[id_, day] for day in days), Counter[str]())
        counted_until, last_turn_at = progress[id_]
        return OutcomeReport(
            time_zone=zones[id_].key,
            counted_until=counted_until,
            is_up_to_date=not last_turn_at or bool(counted_until and last_turn_at <= counted_until),
            total=Figures.of(total),
            losing_skills=_losing_skills(total),
            days=[
                OutcomeDay(
                    day=day, figures=Figures.of(counts[id_, day]), publishes=publishes[id_, day]
                )
                for day in days
            ],
        )

    return [report(each.id) for each in specialists]


def recent_uses(specialist: Specialist, length: int) -> dict[UUID, int]:
    """How many messages each skill took, in the conversations of the last `length` days."""
    first_day = timezone.localdate(timezone=zone_of(specialist)) - timedelta(length - 1)
    tallies = Tally.across_organizations.filter(specialist=specialist, day__gte=first_day)
    return uses(sum(map(Counter[str], tallies.values_list("counts", flat=True)), Counter[str]()))


def _publishes(
    organization_ids: set[UUID], zones: dict[UUID, ZoneInfo], since: datetime
) -> dict[tuple[UUID, date], list[Publish]]:
    """By specialist and day. They come from the audit log, since a roll-back makes no version."""
    skills = Skill.across_organizations.filter(specialist__in=zones)
    entries = AuditEntry.across_organizations.filter(
        organization__in=organization_ids,
        action__in=["skill.publish", "skill.roll_back"],
        created_at__gte=since,
    )
    owner = Subquery(skills.filter(pk=OuterRef("subject_id")).values("specialist"), UUIDField())
    found = defaultdict(list)
    rows = entries.values_list(owner, "created_at", "subject", "details")
    for id_, at, slug, details in sorted(rows, key=itemgetter(1)):  # or SQLite reads by time alone
        if id_ in zones:
            day = at.astimezone(zones[id_]).date()
            found[id_, day].append(Publish(skill=slug, version=details["version"]))
    return found


def _progress(ids: list[UUID]) -> dict[UUID, tuple[datetime | None, datetime | None]]:
    """How far each specialist has been counted, and when its last turn was."""
    turns = Turn.across_organizations.filter(specialist=OuterRef("pk")).order_by("-created_at")
    rows = Specialist.across_organizations.filter(pk__in=ids).values_list(
        "pk", "counting_cursor__counted_until", Subquery(turns.values("created_at")[:1])
    )
    return {id_: (counted_until, last_turn_at) for id_, counted_until, last_turn_at in rows}


def _losing_skills(counts: Counter[str]) -> list[LosingSkill]:
    worst = losses(counts, _MOST_SKILLS)
    skills = Skill.across_organizations.only("slug", "draft").in_bulk([id_ for id_, *_ in worst])
    return [
        LosingSkill(id=id_, slug=skill.slug, name=skill.name, lost=lost, conversations=ended)
        for id_, lost, ended in worst
        if (skill := skills.get(id_))
    ]
