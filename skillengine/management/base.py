from typing import Any

import psycopg
from django.core.management.base import BaseCommand, CommandError
from django.db import DatabaseError

from skills.models import Organization, Specialist
from skills.services.errors import Refusal


class PlainCommand(BaseCommand):
    """A command that reports what its user can put right in one line, without a traceback."""

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        except (DatabaseError, psycopg.OperationalError) as error:
            cause = str(error).partition("\n")[0]
            raise CommandError(f"Cannot use the database (see DATABASE_URL): {cause}") from error


def find_organization(slug: str) -> Organization:
    if organization := Organization.objects.filter(slug=slug).first():
        return organization
    raise CommandError(f"There is no organization {slug!r}. Make it with create_org.")


def find_specialist(organization: Organization, slug: str) -> Specialist:
    if specialist := Specialist.objects.of(organization.id).filter(slug=slug).first():
        return specialist
    raise CommandError(f"The organization {organization.slug!r} has no specialist {slug!r}.")
