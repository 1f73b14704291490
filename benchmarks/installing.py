"""A throwaway installation, for a benchmark to serve or to run in its own process."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import django
from django.core.management import call_command
from django.test import Client
from platformdirs import user_cache_path

from benchmarks.postgres import Postgres
from benchmarks.serving import Installation
from skills.semantic.encoders.model_folder import ModelFolder

if TYPE_CHECKING:
    from skills.models import Organization
    from skills.roles import Actor

CACHE = user_cache_path("skillengine")


def prepared(model: str) -> ModelFolder:
    """The model, which is downloaded once into the user's cache."""
    from skills.semantic.encoders.preparing import prepare  # slow to import

    CACHE.mkdir(parents=True, exist_ok=True)
    prepare(model_folder := ModelFolder(model, CACHE / "models"))
    return model_folder


@contextmanager
def installed(
    database: str = "sqlite", model: str = "none", **variables: str
) -> Iterator[tuple[Installation, Postgres | None]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="skillengine-")))
        postgres = stack.enter_context(Postgres()) if database == "postgresql" else None
        if model != "none":
            (folder / "models").symlink_to(prepared(model).root)
        url = postgres.url if postgres else ""
        yield Installation(folder, DATABASE_URL=url, SKILLENGINE_MODEL=model, **variables), postgres


@contextmanager
def in_this_process(installation: Installation) -> Iterator[None]:
    """Sets Django up, which a process can do only once. Import models after that."""
    os.environ.clear()
    os.environ.update({"DJANGO_SETTINGS_MODULE": "skillengine.settings"} | installation.environment)
    django.setup()
    from skillengine.management.database import disconnect

    call_command("migrate", verbosity=0)
    try:
        yield
    finally:
        disconnect()


def log_in_owner(organization: "Organization") -> tuple["Actor", Client]:
    """A new owner, and a client that has their session and an admin key."""
    from django.contrib.auth.models import User

    from skills.actions.keys import create_key
    from skills.models import Membership

    owner = Membership(organization=organization, user=User.objects.create_user("o"), role="owner")
    owner.save()
    _, key = create_key(owner.actor, "admin", "benchmark")
    client = Client(SERVER_NAME="localhost", headers={"Authorization": f"Bearer {key}"})
    client.force_login(owner.user, "django.contrib.auth.backends.ModelBackend")
    return owner.actor, client
