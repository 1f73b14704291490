"""What authoring needs to know of a specialist's use. It names tables of the app above this one."""

from django.apps import apps

from skills.models import Specialist
from skills.services.settings import SpecialistSettings


def has_threads(specialist: Specialist) -> bool:
    return _has_any("Thread", specialist)


def settings_for_authors(specialist: Specialist) -> SpecialistSettings:
    """On a channel the engine answers by itself, so the skills must be written for that."""
    settings = specialist.settings
    is_hosted = settings.answered_by == "host"
    return settings.without_host if is_hosted and _has_any("Channel", specialist) else settings


def _has_any(table: str, specialist: Specialist) -> bool:
    rows = apps.get_model("executions", table).objects.of(specialist.organization_id)
    return bool(rows.filter(specialist=specialist).exists())
