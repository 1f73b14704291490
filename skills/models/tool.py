import time

from django.db import models

from skills.encryption import unseal
from skills.models.fields import JSONTextField
from skills.models.tenancy import TenantModel
from skills.services import limits


class Tool(TenantModel):
    """An HTTP endpoint (`url`), or a Python function that the installation registers."""

    name = models.CharField(max_length=limits.SLUG_CHARS)
    description = models.TextField(blank=True)
    parameters = JSONTextField(null=True, blank=True)
    # The names and kinds in its last test answer, which the editor offers. It holds no values.
    answer_shape = JSONTextField(null=True, blank=True, editable=False)
    url = models.TextField(blank=True)
    function = models.CharField(max_length=limits.NAME_CHARS, blank=True)
    method = models.CharField(max_length=8, default="POST")
    timeout_seconds = models.FloatField(default=10)
    read_only = models.BooleanField(default=False)
    idempotent = models.BooleanField(default=False)
    sealed_headers = models.TextField(editable=False)
    sealed_signing_secret = models.TextField(editable=False)
    sealed_old_secrets = models.TextField(editable=False, default="", db_default="")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["organization", "name"], name="one_tool_per_name")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_repeatable(self) -> bool:
        """Whether a call that may have arrived can safely be sent again."""
        return self.read_only or self.idempotent

    @property
    def takes_query(self) -> bool:
        """Whether its arguments go in the URL's query."""
        return bool(self.url) and self.method in ("GET", "DELETE")

    @property
    def headers(self) -> dict[str, str]:
        return dict(unseal(self.sealed_headers))

    @property
    def header_names(self) -> list[str]:
        return list(self.headers)

    @property
    def signing_secret(self) -> str:
        return str(unseal(self.sealed_signing_secret))

    @property
    def old_secrets(self) -> dict[str, float]:
        """The replaced signing secrets that still sign, each with the time at which it stops."""
        stored = unseal(self.sealed_old_secrets) if self.sealed_old_secrets else {}
        return {secret: until for secret, until in stored.items() if until > time.time()}
