"""What publishing a draft would do to the messages that customers have been sending."""

from collections import Counter
from datetime import datetime

from pydantic import BaseModel

from executions.insights.replaying import Replay, recent_messages, turns_of
from executions.models import Execution
from skills.actions.drafts import checked
from skills.catalog.live import catalog_of
from skills.catalog.trial import as_if_published
from skills.evaluation.saved_tests import TestReport, run_tests
from skills.models import Skill
from skills.services.catalog import Catalog


class Move(BaseModel):
    text: str
    count: int
    before: str | None
    after: str | None


class Impact(BaseModel):
    messages: int
    gained: list[Move]
    lost: list[Move]
    other: list[Move]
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
    moves = _moves(replay, live, draft)
    running = Execution.objects.of(skill.organization_id).filter(
        specialist=specialist, status=Execution.Status.IN_PROGRESS, version__skill=skill
    )
    return Impact(
        messages=len(recent),
        gained=[move for move in moves if move.after == skill.slug],
        lost=[move for move in moves if move.before == skill.slug],
        other=[move for move in moves if skill.slug not in (move.before, move.after)],
        tests=run_tests(specialist, *map(replay.with_stored_vectors, (draft, as_it_is))),
        runs_in_progress=running.count(),
    )


def _moves(replay: Replay, live: Catalog, draft: Catalog) -> list[Move]:
    """A text that moves the same way in several contexts is one move."""
    counts: Counter[tuple[str, str | None, str | None]] = Counter()
    takers = _takers(replay, live), _takers(replay, draft)
    for recent, before, after in zip(replay.recent, *takers, strict=True):
        if before != after:
            counts[recent.message.text, before, after] += recent.count
    return [
        Move(text=text, count=count, before=before, after=after)
        for (text, before, after), count in counts.most_common()
    ]


def _takers(replay: Replay, catalog: Catalog) -> list[str | None]:
    outcomes = (outcome for _, outcome in replay.through(catalog))
    return [outcome.matches[0].skill if outcome.matches else None for outcome in outcomes]
