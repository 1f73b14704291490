"""The kinds of job that features have registered."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import timedelta

from skills.models import Specialist

# It is given the job's specialist, if there is one, and the job's arguments by name. It may return
# counts of what it did, which `sweep` prints.
Function = Callable[..., Counter[str] | None]


class JobFailed(Exception):
    """Its text is shown to operators, so it quotes no customer and no secret."""

    def __init__(self, reason: str, *, permanent: bool = False) -> None:
        super().__init__(reason)
        self.permanent = permanent


@dataclass(frozen=True)
class Kind:
    name: str  # stored in the table and used as a metric's label
    title: str  # shown in the admin
    function: Function
    every: timedelta | None
    specialists: Callable[[], Iterable[Specialist]] | None
    is_urgent: bool
    at_once: int
    first_retry: timedelta
    last_resort: Function | None


KINDS: dict[str, Kind] = {}


def job(
    name: str,
    title: str,
    *,
    every: timedelta | None = None,
    specialists: Callable[[], Iterable[Specialist]] | None = None,
    is_urgent: bool = False,
    at_once: int = 24,
    first_retry: timedelta = timedelta(seconds=10),
    last_resort: Function | None = None,
) -> Callable[[Function], Kind]:
    """Register a function as a kind of job.

    With `every` it recurs. With `specialists` too, each round makes a job for each of them, so
    that one specialist's failure holds up no other and is shown to its own organization.

    Someone waits for an urgent job. It runs beside the others, `at_once` of its kind for one
    specialist in a worker, and is taken over soon after a kill.

    Each pause after `first_retry` is three times as long. `last_resort` is called with the same
    arguments when the job is given up.
    """

    def register(function: Function) -> Kind:
        KINDS[name] = Kind(
            name, title, function, every, specialists, is_urgent, at_once, first_retry, last_resort
        )
        return KINDS[name]

    return register


def recurring() -> list[Kind]:
    """In the order in which they were registered."""
    return [kind for kind in KINDS.values() if kind.every]
