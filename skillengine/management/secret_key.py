"""Ties the database to the secret key that its secrets are encrypted under."""

from collections.abc import Iterator

from allauth.mfa.models import Authenticator
from django.apps import apps
from django.conf import settings
from django.core.management.base import CommandError
from django.db import transaction

from executions.models import ChannelMessage, Conversation, Execution, Thread
from skills.encryption import WrongSecretKey, seal, unseal
from skills.models import Installation
from skills.models.tenancy import TenantModel

_PROOF = "skillengine"
_OF_ONE_CUSTOMER = (Thread, Execution, Conversation, ChannelMessage)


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


def _sealed_columns() -> Iterator[tuple[type[TenantModel], str]]:
    """They are known by their names."""
    for model in apps.get_models():
        if issubclass(model, TenantModel):
            names = (field.name for field in model._meta.fields)
            yield from ((model, name) for name in names if name.startswith("sealed"))


def _reseal() -> None:
    """Move every secret under the current key, so that the fallbacks can be dropped."""
    for model, field in _sealed_columns():
        rows = model.across_organizations
        for row_id, token in rows.exclude(**{field: ""}).values_list("id", field):
            try:
                resealed = seal(unseal(token))
            except WrongSecretKey:
                if model not in _OF_ONE_CUSTOMER:
                    raise
                continue  # that one conversation fails at its next message
            # Conditional, so that an edit through a running server is not overwritten.
            rows.filter(id=row_id, **{field: token}).update(**{field: resealed})
    _reseal_authenticators()
    Installation.objects.update(sealed_proof=seal(_PROOF))


def _reseal_authenticators() -> None:
    """allauth keeps an app's secret, and the seed of recovery codes, inside a JSON column."""
    for row_id in list(Authenticator.objects.values_list("id", flat=True)):
        with transaction.atomic():
            for row in Authenticator.objects.select_for_update().filter(id=row_id):
                for name in row.data.keys() & {"secret", "seed"}:
                    row.data[name] = seal(unseal(row.data[name]))
                row.save(update_fields=["data"])
