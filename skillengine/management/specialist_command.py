from argparse import ArgumentParser
from collections.abc import Iterable

from skillengine.management.base import PlainCommand, find_organization, find_specialist
from skillengine.management.database import migrated_database
from skills.models import Specialist
from skills.services.errors import Problem


class SpecialistCommand(PlainCommand):
    """A command whose first arguments name a specialist."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("org", help="the organization's slug")
        parser.add_argument("specialist", help="the specialist's slug")

    def find_specialist(self, org: str, slug: str) -> Specialist:
        with migrated_database():
            return find_specialist(find_organization(org), slug)

    def tell(self, line: str) -> None:
        self.stderr.write(printable(line), style_func=str)

    def warn(self, warnings: Iterable[Problem]) -> None:
        for warning in warnings:
            self.tell(f"Warning: {warning}")


def printable(line: object) -> str:
    """What a file held must not steer the terminal."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in str(line))
