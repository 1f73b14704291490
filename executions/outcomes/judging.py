"""Cuts a thread into episodes, and says how each ended. It reads no database."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from executions.models import Episode
from executions.outcomes.moments import BotTurn, Outcome, PersonMessage, Reason
from skills.services import limits

QUIET = timedelta(minutes=30)  # after which an episode has its outcome
GAP = timedelta(hours=24)  # after which a message begins another
_LONGEST = timedelta(days=limits.CONVERSATION_DAYS)


def episodes_of(
    moments: Iterable[BotTurn | PersonMessage], now: datetime, *, has_inbox: bool
) -> list[Episode]:
    """`has_inbox` says that agents' replies are stored here, so that a wait can be measured."""
    talks: list[_Talk] = []
    for moment in moments:
        if talks and talks[-1].goes_on_with(moment):
            talks[-1].add(moment)
        elif isinstance(moment, BotTurn):
            episode = Episode(first_number=moment.number, started_at=moment.at, last_at=moment.at)
            talks.append(_Talk(episode, has_inbox))
            talks[-1].add(moment)
    return [talk.judged(now) for talk in talks]


@dataclass
class _Talk:
    """An episode as it is being read."""

    episode: Episode
    has_inbox: bool
    turn_count: int = 0
    waiting_since: datetime | None = None

    def goes_on_with(self, moment: BotTurn | PersonMessage) -> bool:
        is_full = self.turn_count >= limits.CONVERSATION_TURNS
        is_old = moment.at - self.episode.started_at >= _LONGEST
        if isinstance(moment, BotTurn) and (is_full or is_old):
            return False
        return self.waiting_since is not None or moment.at - self.episode.last_at < GAP

    def add(self, moment: BotTurn | PersonMessage) -> None:
        self.episode.last_at = max(self.episode.last_at, moment.at)
        if isinstance(moment, BotTurn):
            self._add_turn(moment)
        else:
            self._add_message(moment)

    def judged(self, now: datetime) -> Episode:
        episode = self.episode
        episode.outcome = episode.outcome or Outcome.LEFT  # a greeting, and no more
        episode.is_open = not episode.reason and now - episode.last_at < QUIET
        episode.is_waiting = self.waiting_since is not None
        went_well = episode.outcome in (Outcome.RESOLVED, Outcome.ANSWERED)
        episode.is_lost = not went_well and episode.reason != Reason.STEP
        return episode

    def _add_turn(self, turn: BotTurn) -> None:
        episode = self.episode
        self.turn_count += 1
        episode.last_number = turn.number
        episode.helpful += turn.is_helpful is True
        episode.unhelpful += turn.is_helpful is False
        episode.input_tokens += turn.input_tokens
        episode.output_tokens += turn.output_tokens
        if turn.taken_by:
            episode.uses[turn.taken_by.hex] = episode.uses.get(turn.taken_by.hex, 0) + 1
        if episode.reason:  # nothing undoes a hand-over
            return
        if turn.reason:
            episode.outcome, episode.reason = Outcome.HANDED_OVER, turn.reason
            episode.skill_id = turn.skill_id or episode.skill_id
            self.waiting_since = turn.at if self.has_inbox else None
        elif turn.outcome:
            episode.outcome, episode.skill_id = _as_rated(turn.outcome, turn), turn.skill_id
        elif turn.is_thanks and episode.outcome == Outcome.ANSWERED:
            episode.outcome = Outcome.RESOLVED

    def _add_message(self, message: PersonMessage) -> None:
        episode = self.episode
        episode.outcome, episode.reason = Outcome.HANDED_OVER, episode.reason or Reason.AGENT
        if message.is_reply and self.waiting_since:
            episode.wait_seconds = max(0, int((message.at - self.waiting_since).total_seconds()))
            self.waiting_since = None


def _as_rated(outcome: Outcome, turn: BotTurn) -> Outcome:
    if turn.is_helpful is None or outcome == Outcome.LEFT:  # a side question ends no flow
        return outcome
    return Outcome.RESOLVED if turn.is_helpful else Outcome.UNHELPED
