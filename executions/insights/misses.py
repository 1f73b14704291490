"""Recent messages that no skill or article took, and that none would take now without asking."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from datetime import datetime

from django.db.models import Q

from executions.insights.choices import recently_asked
from executions.insights.dismissing import digest_of, dismissed_among
from executions.insights.replaying import RecentMessage, Replay, recent_messages, turns_of
from executions.models import Turn
from skills.catalog.live import catalog_of
from skills.evaluation.grading import taker_of
from skills.models import Skill, Specialist
from skills.services import events, routing
from skills.services.catalog import Catalog, LiveSkill
from skills.services.checks import check
from skills.services.flow.conditions import first_unmet
from skills.services.outcome import Outcome
from skills.services.text.normalising import bare

_LIKELY_SCORE = _LIKELY_SPELLING = 0.35
_ANSWERED = (Turn.Action.GENERATE, Turn.Action.REPLY, Turn.Action.ASK)
# No skill or article matched. With carried guidance that is so, though `abstain` is false.
UNMATCHED = Q(abstain=True) | Q(
    routing=Turn.Routing.MISSED, action__in=_ANSWERED, guidance_was_on=True
)


@dataclass
class Miss:
    """Messages that differ only in case, spacing or the punctuation around them."""

    text: str  # the latest
    digest: str
    count: int = 0
    near: str | None = None  # a slug
    likely: str | None = None  # the same, if it is close enough to suggest
    unmet: set[str] = field(default_factory=set)  # the skills that only a condition kept out
    countered: set[str] = field(default_factory=set)  # the skills that were told to leave it

    def add(self, count: int, outcome: Outcome) -> None:
        self.count += count
        for matched in outcome.all(events.Matched):
            close = (*matched.matches, *(m for m in matched.near_misses if (m.score or 0) > 0))
            self.near = self.near or next((each.skill for each in close), None)
            likely = (m.skill for m in close if m.hits or (m.score or 0) >= _LIKELY_SCORE)
            self.likely = self.likely or next(likely, None)
            self.unmet.update(matched.unmet)
            self.countered.update(matched.countered, matched.negated)


@dataclass(frozen=True)
class Group:
    misses: list[Miss]  # the most frequent first
    chosen_skill: str | None = None  # the slug that customers chose when they were asked

    @property
    def count(self) -> int:
        return sum(miss.count for miss in self.misses)

    @property
    def nearest_skill(self) -> str | None:
        votes = Counter(miss.near for miss in self.misses if miss.near)
        return self.chosen_skill or max(votes, key=votes.__getitem__, default=None)

    @property
    def suggested_skill(self) -> str | None:
        """Some skill is always the nearest. This one is close to most of the messages."""
        votes = Counter(miss.likely for miss in self.misses if miss.likely not in miss.unmet)
        agreed = (slug for slug, count in votes.items() if 2 * count > len(self.misses))
        return self.chosen_skill or next(agreed, None)


def recently_missed(
    specialist: Specialist, now: datetime
) -> list[tuple[str | None, RecentMessage]]:
    """Each with the id of the skill that its customer chose, if they were asked and chose one."""
    missed = recent_messages(turns_of(specialist).filter(routing=Turn.Routing.MISSED))
    asked = recently_asked(specialist, now).items()
    return [(None, each) for each in missed] + [(id_, each) for id_, its in asked for each in its]


def missed_texts(specialist: Specialist, now: datetime) -> dict[str, str]:
    """By digest, each as it was last written."""
    oldest_first = (each.text for _, each in reversed(recently_missed(specialist, now)))
    return {digest_of(text): text for text in oldest_first}


def kept_out_by_conditions(skill: Skill, texts: Collection[str], now: datetime) -> int:
    """How many of these missed texts never came with what the draft's conditions ask for."""
    specialist = skill.specialist
    draft = check(skill.draft, specialist.settings).definition
    if not (draft and draft.trigger.conditions):
        return 0
    digests = set(map(digest_of, texts))
    missed = (each for _, each in recently_missed(specialist, now))
    recent = [each for each in missed if digest_of(each.text) in digests]
    for _, outcome in Replay(specialist, recent, now).through(catalog_of(specialist)):
        turn_context = outcome.turn_context
        scope = turn_context.scope(None, "classification")
        if first_unmet(draft.trigger.conditions, scope) is None:
            digests.discard(digest_of(turn_context.message.text))
    return len(digests)


def groups_of(specialist: Specialist, now: datetime, *, dismissed: bool = False) -> list[Group]:
    """The largest first: either of the dismissed messages, or of the others."""
    catalog = catalog_of(specialist).with_guidance_on()
    catalog.require_loaded()
    recent = recently_missed(specialist, now)
    digests = {each.text: digest_of(each.text) for _, each in recent}
    hidden = dismissed_among(specialist, digests.values())
    wanted = [pair for pair in recent if (digests[pair[1].text] in hidden) == dismissed]
    written = _articles_questions(specialist) if wanted else set()
    wanted = [pair for pair in wanted if bare(pair[1].text) not in written]
    replay = Replay(specialist, [each for _, each in wanted], now)
    searched = replay.with_stored_vectors(catalog) if catalog.knowledge else catalog
    by_choice: dict[str | None, dict[str, Miss]] = defaultdict(dict)  # by slug, then digest
    for (skill_id, each), (action, outcome) in zip(wanted, replay.through(catalog), strict=True):
        text, chosen = each.text, catalog.skills.get(skill_id or "")
        if action != "transfer" and not _is_dealt_with(text, outcome, chosen, searched):
            misses = by_choice[chosen.slug if chosen else None]
            misses.setdefault(digests[text], Miss(text, digests[text])).add(each.count, outcome)
    groups = _alike(list(by_choice.pop(None, {}).values()), replay, catalog)
    groups += [Group(_by_count(its.values()), slug) for slug, its in by_choice.items()]
    return sorted(groups, key=lambda group: (-group.count, group.misses[0].text))


def _articles_questions(specialist: Specialist) -> set[str]:
    """They count as answered at once, as a skill's examples do, though indexing may lag."""
    lists = specialist.articles.filter(enabled=True).values_list("questions", flat=True)
    return {bare(question) for questions in lists for question in questions}


def _is_dealt_with(text: str, outcome: Outcome, chosen: LiveSkill | None, catalog: Catalog) -> bool:
    taker = taker_of(outcome)
    if taker is None and outcome.passages:
        return True
    if chosen is None:
        # A customer who is asked, and wants none of the skills, may get an article next.
        if outcome.clarifying:
            return bool(routing.none_chosen(catalog, outcome).outcome.passages)
        return taker is not None
    return taker == chosen.slug or bare(text) in map(bare, chosen.definition.trigger.examples)


def _alike(misses: list[Miss], replay: Replay, catalog: Catalog) -> list[Group]:
    if not (by_text := {miss.text: miss for miss in misses}):
        return []
    from executions.insights.clustering import grouped, spelt_like

    for text, (slug, likeness) in spelt_like(list(by_text), _labels(catalog)).items():
        if slug not in (miss := by_text[text]).countered:
            miss.near = slug
            miss.likely = slug if likeness >= _LIKELY_SPELLING else miss.likely
    return [
        Group(_by_count(by_text[text] for text in texts))
        for texts in grouped(list(by_text), replay.vectors)
    ]


def _by_count(misses: Iterable[Miss]) -> list[Miss]:
    return sorted(misses, key=lambda miss: -miss.count)


def _labels(catalog: Catalog) -> list[tuple[str, str]]:
    """The matcher scores only skills with examples. The rest are known by name and keywords."""
    return sorted(
        (skill.slug, label)
        for skill in catalog.skills.values()
        if not skill.definition.trigger.examples
        for label in (skill.definition.name, *skill.definition.trigger.terms)
    )
