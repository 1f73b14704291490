"""What operators are told when a specialist answers without its model."""

from dataclasses import dataclass, field

from skills.language_models.usage import today
from skills.models import ModelConnection, ModelUsage, Specialist
from skills.services.settings import SpecialistSettings

FAILURES_FOR_A_NOTICE = 3  # in a row


@dataclass(frozen=True)
class Troubles:
    failing: list[ModelConnection] = field(default_factory=list)
    has_a_working_model: bool = False
    reached_limit: int | None = None


def troubles_of(specialist: Specialist) -> Troubles:
    if not (names := specialist.model_names):
        return Troubles()
    rows = ModelConnection.objects.of(specialist.organization_id).filter(name__in=names)
    failing = [each for each in rows.order_by("name") if each.failures >= FAILURES_FOR_A_NOTICE]
    # Not through `settings`: the page that mends a setting that no longer parses shows this too.
    default = SpecialistSettings.model_fields["daily_model_calls"].default
    limit = specialist.stored_settings.get("daily_model_calls", default)
    usage = ModelUsage.objects.of(specialist.organization_id).filter(specialist=specialist)
    is_spent = usage.filter(day=today(), calls__gte=limit).exists()
    return Troubles(failing, len(failing) < len(names), limit if is_spent else None)
