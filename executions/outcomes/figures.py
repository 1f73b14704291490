"""What an episode adds to its day's tally, and the figures that are read from tallies."""

from collections import Counter
from itertools import accumulate
from uuid import UUID
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field

from executions.models import Episode
from skills.models import Specialist

Outcome = Episode.Outcome

OUTCOMES = {**dict(Outcome.choices), "open": "Still open"}
_SUMS = ("helpful", "unhelpful", "input_tokens", "output_tokens")
# Medians cannot be added up, so waits are counted in bands. Each band is named by its longest.
_WAIT_BANDS = (
    10, 30, *(60 * minutes for minutes in (1, 2, 3, 5, 7, 10, 15, 20, 30, 45, 60, 90)),
    *(3_600 * hours for hours in (2, 3, 4, 6, 8, 12, 18, 24)),
)  # fmt: skip
_DAY_SECONDS = 86_400


class Figures(BaseModel):
    """Of the conversations that began in a period."""

    conversations: int
    outcomes: dict[str, int] = Field(description=f"By {', '.join(OUTCOMES)}.")
    resolved_share: float | None = Field(description="Of those that are not open.")
    without_person_share: float | None = Field(description="Likewise, resolved or not.")
    hand_overs: dict[str, int] = Field(description="By reason, the most common first.")
    helpful: int = Field(description="Ratings.")
    unhelpful: int
    waits: int = Field(description="Hand-overs that an agent has replied to in the inbox.")
    unanswered: int = Field(description="Those that reached the inbox and have had no reply.")
    median_wait_seconds: int | None = Field(description="Rounded up to the end of its band.")
    input_tokens: int
    output_tokens: int

    @classmethod
    def of(cls, counts: Counter[str]) -> "Figures":
        outcomes = {name: counts[f"outcome:{name}"] for name in OUTCOMES}
        ended = sum(outcomes.values()) - outcomes["open"]
        waits = {int(band): count for band, count in _named(counts, "wait").items()}
        return cls(
            conversations=sum(outcomes.values()),
            outcomes=outcomes,
            resolved_share=outcomes["resolved"] / ended if ended else None,
            without_person_share=(ended - outcomes["handed_over"]) / ended if ended else None,
            hand_overs=dict(_named(counts, "reason").most_common()),
            waits=sum(waits.values()),
            unanswered=counts["unanswered"],
            median_wait_seconds=_median(waits),
            **{name: counts[name] for name in _SUMS},
        )

    @property
    def ended(self) -> int:
        return self.conversations - self.outcomes["open"]

    @property
    def ratings(self) -> int:
        return self.helpful + self.unhelpful

    @property
    def helpful_share(self) -> float | None:
        return self.helpful / self.ratings if self.ratings else None

    @property
    def tokens(self) -> int:
        return self.input_tokens + self.output_tokens


def counts_of(episode: Episode) -> Counter[str]:
    counts = Counter({name: getattr(episode, name) for name in _SUMS})
    counts[f"outcome:{'open' if episode.is_open else episode.outcome}"] = 1
    counts["unanswered"] = int(episode.is_waiting)
    if episode.reason:
        counts[f"reason:{episode.reason}"] = 1
    if episode.wait_seconds is not None:
        counts[f"wait:{_band(episode.wait_seconds)}"] = 1
    if episode.skill_id and not episode.is_open:
        counts[f"skill:{episode.skill_id.hex}"] = 1
        counts[f"lost:{episode.skill_id.hex}"] = int(episode.is_lost)
    counts.update({f"use:{id_}": count for id_, count in episode.uses.items()})
    return counts


def uses(counts: Counter[str]) -> dict[UUID, int]:
    """How many messages each skill took."""
    return {UUID(id_): count for id_, count in _named(counts, "use").items()}


def losses(counts: Counter[str], most: int) -> list[tuple[UUID, int, int]]:
    """The skills that lost most: each one's id, its losses, and all that ended in it."""
    lost = _named(counts, "lost").most_common(most)
    return [(UUID(id_), count, counts[f"skill:{id_}"]) for id_, count in lost]


def zone_of(specialist: Specialist) -> ZoneInfo:
    """Even if another stored setting no longer parses."""
    try:
        return ZoneInfo(specialist.stored_settings["time_zone"])
    except (KeyError, TypeError, ValueError, OSError):
        return ZoneInfo("UTC")


def _named(counts: Counter[str], kind: str) -> Counter[str]:
    prefix = f"{kind}:"
    keys = sorted(key for key in counts if key.startswith(prefix))
    return Counter({key.removeprefix(prefix): counts[key] for key in keys})


def _band(seconds: int) -> int:
    whole_days = -(-seconds // _DAY_SECONDS) * _DAY_SECONDS
    return next((band for band in _WAIT_BANDS if seconds <= band), whole_days)


def _median(waits: dict[int, int]) -> int | None:
    bands, half = sorted(waits), sum(waits.values()) / 2
    reached = accumulate(waits[band] for band in bands)
    return next((band for band, count in zip(bands, reached, strict=True) if count >= half), None)
