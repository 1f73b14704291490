from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Locale:
    """Where and when the customer is writing."""

    language: str
    region: str | None  # without one, what only a region could settle is asked again
    today: date
