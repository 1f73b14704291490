from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from skillengine.management.base import PlainCommand
from skillengine.management.database import migrated_database
from skills.actions.account_mail import link_address
from skills.actions.accounts import memberships_of
from skills.actions.recovery import rescue
from skills.models.usernames import namesakes, user_named
from skills.signin.sessions import authenticator_id


class Command(PlainCommand):
    help = "Lift a user's lock-outs, and print a link that sets their password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")
        parser.add_argument(
            "--clear-second-step",
            action="store_true",
            help="also forget their authenticator app and recovery codes",
        )

    def handle(self, *, username: str, clear_second_step: bool, **options: Any) -> None:
        with migrated_database():
            user = user_named(username)
        if user is None:
            twins = " or ".join(sorted(namesakes(username)))
            hint = f" Did you mean {twins}?" if twins else ""
            raise CommandError(f"There is no user {username!r}.{hint}")
        if not user.is_active:
            raise CommandError(f"{user} has been made inactive in the database.")
        had_second_step = authenticator_id(user) is not None
        token = rescue(user, without_second_step=clear_second_step)
        self.stdout.write(f"Any lock-out of {user} is lifted.")
        if had_second_step and clear_second_step:
            self.stdout.write("Their second step is cleared.")
        elif had_second_step:
            self.stdout.write("They still need their second step. --clear-second-step clears it.")
        if not memberships_of(user).exists():
            self.stdout.write("They belong to no organization, so they also need an invitation.")
        self.stdout.write("This link sets their password. It works once, for a day:")
        self.stdout.write(link_address("reset", token))
