from django.db import models

from skills.encryption import unseal
from skills.models.tenancy import TenantModel
from skills.services import limits


class ModelConnection(TenantModel):
    """Where a language model is, and the key to it."""

    name = models.CharField(max_length=limits.SLUG_CHARS)
    provider = models.CharField(max_length=32)
    model = models.CharField(max_length=limits.NAME_CHARS)
    base_url = models.TextField(blank=True)  # empty for the provider's own
    sealed_api_key = models.TextField(blank=True, editable=False)
    timeout_seconds = models.FloatField(default=30)
    failures = models.BigIntegerField(default=0, editable=False)  # in a row
    last_error = models.TextField(blank=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organization", "name"], name="one_model_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def has_api_key(self) -> bool:
        return bool(self.sealed_api_key)

    @property
    def api_key(self) -> str:
        return str(unseal(self.sealed_api_key)) if self.sealed_api_key else ""


class ModelUsage(TenantModel):
    """A specialist's model calls on the last day that it made any."""

    specialist = models.OneToOneField("skills.Specialist", models.CASCADE, related_name="+")
    day = models.DateField()  # in UTC
    calls = models.BigIntegerField()
    refusals = models.BigIntegerField()  # in a row, for being past the daily limit

    def __str__(self) -> str:
        return f"{self.calls} calls on {self.day}"
