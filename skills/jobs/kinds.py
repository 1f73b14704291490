"""The kinds of job that features have registered."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta

from skills.models import Specialist

# It is given the job's specialist, if there is one, and the job's arguments by name. It may return
# counts of what it did, which `sweep` prints.
Function = Callable[..., Counter[str] | None]


@dataclass(frozen=True)
class Kind:
    name: str  # stored in the table and used as a metric's label
    title: str  # shown in the admin
    function: Function
    every: timedelta | None
    specialists: Callable[[], Iterable[Specialist]] | None


KINDS: dict[str, Kind] = {}


def job(
    name: str,
    title: str,
    *,
    every: timedelta | None = None,
    specialists: Callable[[], Iterable[Specialist]] | None = None,
) -> Callable[[Function], Kind]:
    """Register a function as a kind of job.

    With `every` it recurs. With `specialists` too, each round makes a job for each of them, so
    that one specialist's failure holds up no other and is shown to its own organization.
    """

    def register(function: Function) -> Kind:
        KINDS[name] = Kind(name, title, function, every, specialists)
        return KINDS[name]

    return register


def recurring() -> list[Kind]:
    """In the order in which they were registered."""
    return [kind for kind in KINDS.values() if kind.every]
