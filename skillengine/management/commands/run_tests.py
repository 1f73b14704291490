from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from skillengine.management.specialist_command import SpecialistCommand, printable
from skills.evaluation.saved_tests import catalog_with_drafts, run_tests


class Command(SpecialistCommand):
    help = "Run a specialist's saved tests. The exit status is 1 if any fails."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--drafts",
            nargs="+",
            action="extend",
            default=[],
            metavar="SLUG",
            help="skills whose drafts count as live",
        )

    def handle(self, *, drafts: list[str], **options: Any) -> None:
        specialist = self.find_specialist(options["org"], options["specialist"])
        report = run_tests(specialist, catalog_with_drafts(specialist, drafts))
        for result in report.results:
            self.stdout.write(printable(f"{'passed' if result.passed else 'FAILED'} {result.name}"))
            for failure in result.failures:
                self.stdout.write(printable(f"  {failure.message}"))
            if result.notice:
                self.stdout.write(f"  {result.notice}")
        if not report.results:
            self.tell("Warning: this specialist has no saved tests.")
        self.stdout.write(f"{report.passed} passed, {report.failed} failed.")
        if report.failed:
            raise CommandError("Not every saved test passes.")
