from django.db import models

from skills.models.fields import JSONTextField
from skills.models.tenancy import TenantModel
from skills.services import limits
from skills.services.settings import SpecialistSettings
from skills.services.validation.parsing import parse

MODEL_SETTINGS = ("model", "fallback_model")


class Specialist(TenantModel):
    slug = models.CharField(max_length=limits.SLUG_CHARS)
    name = models.CharField(max_length=limits.NAME_CHARS)
    stored_settings = JSONTextField(default=dict)
    # Raised by every write that changes what is live; workers recompile when it moves.
    generation = models.BigIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organization", "slug"], name="one_specialist_per_slug")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def settings(self) -> SpecialistSettings:
        return parse(SpecialistSettings, self.stored_settings)

    @property
    def tool_names(self) -> list[str]:
        """The bound tools, even if another stored setting no longer parses."""
        stored = self.stored_settings
        return list(stored.get("tools", [])) if isinstance(stored, dict) else []

    @property
    def hand_over_tool_name(self) -> str:
        """Likewise; empty if it has none."""
        stored = self.stored_settings if isinstance(self.stored_settings, dict) else {}
        return str(stored.get("hand_over_tool") or "")

    @property
    def used_tool_names(self) -> set[str]:
        return {*self.tool_names, self.hand_over_tool_name} - {""}

    @property
    def requires_approval(self) -> bool:
        """Even if another stored setting no longer parses."""
        stored = self.stored_settings if isinstance(self.stored_settings, dict) else {}
        return bool(stored.get("require_approval"))

    @property
    def model_names(self) -> set[str]:
        """Its model and its fallback, even if another stored setting no longer parses."""
        stored = self.stored_settings if isinstance(self.stored_settings, dict) else {}
        return {name for key in MODEL_SETTINGS if (name := stored.get(key))}
