"""A report's days as stacked bars, for the home page to draw."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

from executions.models import Episode
from executions.outcomes.figures import OUTCOMES, Figures
from executions.outcomes.reports import OutcomeDay

_UNITS = ((86_400, "day"), (3_600, "hour"), (60, "minute"), (1, "second"))
_MOST_PUBLISHES_NAMED = 3


def in_words(seconds: float) -> str:
    """In the largest unit that divides it, as "90 minutes" is."""
    size, unit = next((each for each in _UNITS if not seconds % each[0] and seconds), _UNITS[-1])
    return f"{seconds // size:,.0f} {unit}{'' if seconds == size else 's'}"


def _number(value: float) -> str:
    return f"{value:,.0f}"


@dataclass(frozen=True)
class Plot:
    title: str
    series: dict[str, str]  # labels by key, from the bottom of a bar up
    values: Callable[[Figures], dict[str, int]]  # by the same keys
    query: str  # chooses the conversations behind a bar
    filter: str = ""  # the list's, if it takes the keys of the series
    is_duration: bool = False

    def format(self, value: float) -> str:
        return in_words(value) if self.is_duration else _number(value)


PLOTS = {
    "outcomes": Plot("Outcomes", OUTCOMES, lambda figures: figures.outcomes, "", "outcome"),
    "hand_overs": Plot(
        "Hand-overs",
        dict(Episode.Reason.choices),
        lambda figures: figures.hand_overs,
        "outcome=handed_over",
        "reason",
    ),
    "ratings": Plot(
        "Ratings",
        {"helpful": "Helpful", "unhelpful": "Not helpful"},
        lambda figures: {"helpful": figures.helpful, "unhelpful": figures.unhelpful},
        "having=rating",
        "having",
    ),
    "waiting": Plot(
        "Waiting time",
        {"wait": "Half had a reply within"},
        lambda figures: {"wait": figures.median_wait_seconds or 0},
        "having=wait",
        is_duration=True,
    ),
    "tokens": Plot(
        "Model tokens",
        {"input": "Tokens sent", "output": "Tokens received"},
        lambda figures: {"input": figures.input_tokens, "output": figures.output_tokens},
        "having=tokens",
    ),
}


@dataclass(frozen=True)
class Bar:
    day: OutcomeDay
    description: str
    segments: list[tuple[str, float, float]]  # a series, and its top and height out of 100


@dataclass(frozen=True)
class Chart:
    bars: list[Bar]
    top: str  # the value at the top of the axis; blank if there is nothing to plot
    legend: list[tuple[str, str, str]]  # a series, its label, and its value over all the days


def chart_of(plot: Plot, days: Sequence[OutcomeDay], total: Figures) -> Chart:
    tallest = max(sum(plot.values(day.figures).values()) for day in days)
    top = tallest if plot.is_duration or not tallest else _rounded_up(tallest)
    sums = plot.values(total)
    return Chart(
        [_bar(plot, day, top) for day in days],
        plot.format(top) if top else "",
        [
            (key, label, plot.format(sums[key]))
            for key, label in plot.series.items()
            if sums.get(key)
        ],
    )


def _bar(plot: Plot, day: OutcomeDay, top: float) -> Bar:
    values, segments, words, edge = plot.values(day.figures), [], [], 100.0
    for key, label in plot.series.items():
        if value := values.get(key):
            height = 100 * value / top
            edge -= height
            segments.append((key, round(edge, 2), round(height, 2)))
            words.append(f"{label}: {plot.format(value)}.")
    words = words or ["None."]
    if day.publishes:
        named = day.publishes[-_MOST_PUBLISHES_NAMED:]
        others = len(day.publishes) - len(named)
        names = ", ".join(f"{each.skill} version {each.version}" for each in named)
        words.append(f"Published: {names}{f' and {others:,} more' if others else ''}.")
    return Bar(day, " ".join([f"{day.day:%a} {day.day.day} {day.day:%b}.", *words]), segments)


def _rounded_up(value: int) -> int:
    step = max(1, 10 ** floor(log10(value)) // 2)
    return int(ceil(value / step) * step)
