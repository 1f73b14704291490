"""Recent messages that no skill took, and that none would take now."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Q

from executions.insights.dismissing import digest_of, dismissed_among
from executions.insights.replaying import RecentMessage, Replay, recent_messages, turns_of
from executions.models import Turn
from skills.catalog.live import catalog_of
from skills.models import Specialist
from skills.services import events
from skills.services.catalog import Catalog

# The model was told that no skill matched. With carried guidance it is, though `abstain` is false.
UNMATCHED = Q(abstain=True) | Q(
    routing=Turn.Routing.MISSED, action=Turn.Action.GENERATE, guidance_was_on=True
)


@dataclass
class Miss:
    """Messages that differ only in case, spacing or the punctuation around them."""

    text: str  # the latest
    digest: str
    count: int = 0
    near: str | None = None  # a slug
    countered: set[str] = field(default_factory=set)  # the skills that were told to leave it


@dataclass(frozen=True)
class Group:
    misses: list[Miss]  # the most frequent first

    @property
    def count(self) -> int:
        return sum(miss.count for miss in self.misses)

    @property
    def nearest_skill(self) -> str | None:
        votes = Counter(miss.near for miss in self.misses if miss.near)
        return max(votes, key=votes.__getitem__, default=None)


def recently_missed(specialist: Specialist) -> list[RecentMessage]:
    return recent_messages(turns_of(specialist).filter(routing=Turn.Routing.MISSED))


def groups_of(specialist: Specialist, now: datetime, *, dismissed: bool = False) -> list[Group]:
    """The largest first: either of the dismissed messages, or of the others."""
    catalog = catalog_of(specialist).with_guidance_on()
    catalog.require_loaded()
    recent = recently_missed(specialist)
    digests = {each.message.text: digest_of(each.message.text) for each in recent}
    hidden = dismissed_among(specialist, digests.values())
    wanted = [each for each in recent if (digests[each.message.text] in hidden) == dismissed]
    replay = Replay(specialist, wanted, now)
    if not (misses := _still_missed(replay, catalog, digests)):
        return []
    from executions.insights.clustering import grouped, spelt_like

    for text, slug in spelt_like(list(misses), _labels(catalog)).items():
        if slug not in misses[text].countered:
            misses[text].near = slug
    groups = [
        Group(sorted((misses[text] for text in texts), key=lambda miss: -miss.count))
        for texts in grouped(list(misses), replay.vectors)
    ]
    return sorted(groups, key=lambda group: (-group.count, group.misses[0].text))


def _still_missed(replay: Replay, catalog: Catalog, digests: dict[str, str]) -> dict[str, Miss]:
    misses: dict[str, Miss] = {}
    for recent, (action, outcome) in zip(replay.recent, replay.through(catalog), strict=True):
        if outcome.matches or action == "transfer":
            continue
        text = recent.message.text
        miss = misses.setdefault(digests[text], Miss(text, digests[text]))
        miss.count += recent.count
        for matched in outcome.all(events.Matched):
            close = (each.skill for each in matched.near_misses if (each.score or 0) > 0)
            miss.near = miss.near or next(close, None)
            miss.countered.update(matched.countered)
    return {miss.text: miss for miss in misses.values()}


def _labels(catalog: Catalog) -> list[tuple[str, str]]:
    """The matcher scores only skills with examples. The rest are known by name and keywords."""
    return sorted(
        (skill.slug, label)
        for skill in catalog.skills.values()
        if not skill.definition.trigger.examples
        for label in (skill.definition.name, *skill.definition.trigger.terms)
    )
