from argparse import ArgumentParser
from typing import Any

from skillengine.management.base import PlainCommand, find_organization, find_specialist
from skillengine.management.database import migrated_database
from skills.actions import keys
from skills.roles import KEY_ROLES, Actor


class Command(PlainCommand):
    help = "Make an API key and print it. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("org", help="the organization's slug")
        parser.add_argument("--role", required=True, choices=list(KEY_ROLES))
        parser.add_argument("--name", default="", help="what the key is for")
        parser.add_argument("--specialist", help="the slug of the only specialist that it reaches")
        parser.add_argument("--days", type=int, help="after which it expires; by default, never")

    def handle(self, *, org: str, role: str, name: str, **options: Any) -> None:
        with migrated_database():
            organization = find_organization(org)
            slug, actor = options["specialist"], Actor.command(organization.id)
            only = None if slug is None else find_specialist(organization, slug)
            _, key = keys.create_key(actor, role, name, specialist=only, days=options["days"])
        self.stdout.write(key)
