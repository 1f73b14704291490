from datetime import date

from skills.services.answers import Locale


def at(place="en"):
    """A locale from "language" or "language REGION"."""
    language, _, region = place.partition(" ")
    return Locale(language, region or "US", date(2026, 3, 4))
