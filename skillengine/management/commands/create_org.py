import os
import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.management.base import CommandError
from django.db import transaction

from skillengine.management.base import PlainCommand
from skillengine.management.database import migrated_database
from skills.actions import members, organizations
from skills.models.usernames import user_named
from skills.roles import Actor


class Command(PlainCommand):
    help = "Make an organization, and optionally its first owner."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument(
            "--owner",
            metavar="USERNAME",
            help="a new user's password comes from SKILLENGINE_OWNER_PASSWORD, or a prompt",
        )

    def handle(self, *, slug: str, owner: str | None, **options: Any) -> None:
        with migrated_database():
            known = user_named(owner) if owner else None
        password = _password(owner) if owner and not known else None
        with transaction.atomic():
            organization = organizations.create_organization(slug)
            if owner:
                members.add_member(Actor.command(organization.id), owner, "owner", password)
        self.stdout.write(f"Created the organization {slug}.")
        if owner:
            account = "whose password is unchanged" if known else "a new user"
            self.stdout.write(f"Its owner is {known or owner}, {account}.")


def _password(username: str) -> str:
    if password := os.environ.get("SKILLENGINE_OWNER_PASSWORD"):
        return password
    if not sys.stdin.isatty():
        raise CommandError(f"Set SKILLENGINE_OWNER_PASSWORD to the password for {username}.")
    try:
        password, again = getpass(f"Password for {username}: "), getpass("Again: ")
    except (EOFError, KeyboardInterrupt):
        raise CommandError("Cancelled; nothing was created.") from None
    if password != again:
        raise CommandError("The two passwords differ; nothing was created.")
    return password
