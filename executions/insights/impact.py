"""What publishing a draft would do to the messages that customers have been sending."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from executions.insights.replaying import RecentMessage, Replay, recent_messages, turns_of
from executions.models import OPEN, Execution
from skills.actions.drafts import checked
from skills.catalog.live import catalog_of
from skills.catalog.trial import as_if_published
from skills.evaluation.grading import taker_of
from skills.evaluation.saved_tests import TestReport, run_tests
from skills.models import Skill
from skills.services.catalog import Catalog
from skills.services.outcome import Outcome

# The slugs that the customer is asked to choose from. Left out if they are not asked.
Offered = Annotated[list[str], Field(exclude_if=lambda slugs: not slugs)]
# The title of the article that answers where no skill does. Left out if none does.
Answering = Annotated[str | None, Field(exclude_if=lambda title: title is None)]


class Move(BaseModel):
    text: str
    count: int
    before: str | None
    after: str | None
    asked_before: Offered = []
    asked_after: Offered = []
    article_before: Answering = None
    article_after: Answering = None


class _Fate(NamedTuple):
    taker: str | None
    offered: tuple[str, ...]
    article: str | None
    is_handed_over: bool


class Impact(BaseModel):
    messages: int
    gained: list[Move]
    lost: list[Move]
    other: list[Move]
    handed_over: list[Move] = Field(description="A rule would hand these over, and none does now.")
    no_longer_handed_over: list[Move] = Field([], exclude_if=lambda moves: not moves)
    tests: TestReport
    runs_in_progress: int


def impact_of(skill: Skill, now: datetime, *, assume_guidance: bool = False) -> Impact:
    """`assume_guidance` replays both sides as if guidance were switched on."""
    specialist = skill.specialist
    draft = as_if_published(specialist, {skill: checked(skill)}, now, switch_on=False)
    live = as_it_is = catalog_of(specialist)
    if assume_guidance:
        live, draft = live.with_guidance_on(), draft.with_guidance_on()
    recent = recent_messages(turns_of(specialist).exclude(routing=""))
    replay = Replay(specialist, recent, now)
    fates = list(zip(recent, _fates(replay, live), _fates(replay, draft), strict=True))

    def gist(fate: _Fate) -> object:
        """Any change to a fit reorders the other skills that are offered."""
        return fate.taker, bool(fate.offered), skill.slug in fate.offered

    moves = _moves(fates, lambda before, after: gist(before) != gist(after))
    running = Execution.objects.of(skill.organization_id).filter(
        OPEN, specialist=specialist, version__skill=skill
    )
    return Impact(
        messages=len(recent),
        gained=[move for move in moves if move.after == skill.slug],
        lost=[move for move in moves if move.before == skill.slug],
        other=[move for move in moves if skill.slug not in (move.before, move.after)],
        handed_over=_moves(fates, _comes_to_a_person),
        no_longer_handed_over=_moves(
            fates, lambda before, after: _comes_to_a_person(after, before)
        ),
        tests=run_tests(specialist, *map(replay.with_stored_vectors, (draft, as_it_is))),
        runs_in_progress=running.count(),
    )


def _comes_to_a_person(before: _Fate, after: _Fate) -> bool:
    return after.is_handed_over and not before.is_handed_over


def _moves(
    fates: list[tuple[RecentMessage, _Fate, _Fate]], is_listed: Callable[[_Fate, _Fate], bool]
) -> list[Move]:
    """A text that moves the same way in several contexts is one move."""
    counts: Counter[tuple[str, _Fate, _Fate]] = Counter()
    for recent, before, after in fates:
        if is_listed(before, after):
            counts[recent.text, before, after] += recent.count
    return [
        Move(
            text=text,
            count=count,
            before=before.taker,
            after=after.taker,
            asked_before=list(before.offered),
            asked_after=list(after.offered),
            article_before=before.article,
            article_after=after.article,
        )
        for (text, before, after), count in counts.most_common()
    ]


def _fates(replay: Replay, catalog: Catalog) -> list[_Fate]:
    return [_fate(outcome) for _, outcome in replay.through(catalog)]


def _fate(outcome: Outcome) -> _Fate:
    taker, passages = taker_of(outcome), outcome.passages
    article = passages[0].source.title if passages and not taker else None
    return _Fate(taker, tuple(outcome.clarifying), article, outcome.transfer is not None)
