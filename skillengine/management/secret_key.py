"""Ties the database to the secret key that its secrets are encrypted under."""

from django.conf import settings
from django.core.management.base import CommandError

from executions.models import Execution, Thread
from skills.encryption import WrongSecretKey, seal, unseal
from skills.models import Installation, ModelConnection, Tool
from skills.models.tenancy import TenantModel

_PROOF = "skillengine"
_SEALED_COLUMNS: list[tuple[type[TenantModel], str]] = [
    (Tool, "sealed_headers"),
    (Tool, "sealed_signing_secret"),
    (ModelConnection, "sealed_api_key"),
    (Thread, "sealed_turn"),
    (Execution, "sealed"),
]


def check_secret_key() -> None:
    """Refuse a key that does not fit. The first server to use a database decides which does."""
    installation = Installation.objects.first()
    try:
        if installation:
            unseal(installation.sealed_proof)
        if settings.SECRET_KEY_FALLBACKS:  # commands may have stored secrets before any server
            _reseal()
    except WrongSecretKey:
        raise CommandError(
            "The secret key does not fit this database. Set SKILLENGINE_SECRET_KEY to the key that "
            "the database was first served with (the file secret_key in that server's data "
            "folder), or list that key in SKILLENGINE_SECRET_KEY_FALLBACKS."
        ) from None
    if installation is None:
        Installation.objects.create(sealed_proof=seal(_PROOF))


def _reseal() -> None:
    """Move every secret under the current key, so that the fallbacks can be dropped."""
    for model, field in _SEALED_COLUMNS:
        rows = model.across_organizations
        for row_id, token in rows.exclude(**{field: ""}).values_list("id", field):
            try:
                resealed = seal(unseal(token))
            except WrongSecretKey:
                if model in (Tool, ModelConnection):
                    raise
                continue  # that one run fails at its next message
            # Conditional, so that an edit through a running server is not overwritten.
            rows.filter(id=row_id, **{field: token}).update(**{field: resealed})
    Installation.objects.update(sealed_proof=seal(_PROOF))
