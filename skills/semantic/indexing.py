"""The job that keeps a specialist's index in step with its articles."""

from dataclasses import dataclass

from django.db.models import F

from skills.models import Specialist, StoredIndex


@dataclass(frozen=True)
class Progress:
    done: int
    total: int

    @property
    def percent(self) -> int:
        return 100 * self.done // self.total


def progress_of(specialist: Specialist) -> Progress | None:
    """How many texts have been encoded, while some articles are found only by their words."""
    stored = StoredIndex.objects.of(specialist.organization_id).filter(specialist=specialist)
    counts = stored.filter(encoded__lt=F("total")).values_list("encoded", "total").first()
    return Progress(*counts) if counts else None
