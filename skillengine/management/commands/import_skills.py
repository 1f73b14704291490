from argparse import ArgumentParser, BooleanOptionalAction
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from skillengine.management.specialist_command import SpecialistCommand, printable
from skills.actions.importing.applying import import_skills
from skills.actions.importing.losses import WouldOverwrite
from skills.import_export.archive import files_at
from skills.import_export.reading import read
from skills.roles import Actor
from skills.services.errors import Invalid

_SKILLS_PER_LINE = 200  # of progress


class Command(SpecialistCommand):
    help = "Make drafts of the skills in files or folders: all of them, or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("paths", nargs="+", type=Path, metavar="path")
        parser.add_argument("--publish", action="store_true", help="publish them too")
        parser.add_argument(
            "--force",
            action="store_true",
            help="even if that overwrites or publishes someone's work, or breaks saved tests",
        )
        parser.add_argument(
            "--with-settings",  # Django has its own --settings
            action=BooleanOptionalAction,
            help="take the settings and tools; by default, only a specialist with no skills does",
        )
        parser.add_argument("--dry-run", action="store_true", help="report, and change nothing")

    def handle(self, *, paths: list[Path], publish: bool, dry_run: bool, **options: Any) -> None:
        specialist = self.find_specialist(options["org"], options["specialist"])
        try:
            plan = import_skills(
                Actor.command(specialist.organization_id),
                specialist,
                read([file for path in paths for file in files_at(path)]),
                publish=publish,
                take_settings=options["with_settings"],
                force=options["force"],
                dry_run=dry_run,
                progress=self._show_progress,
            )
        except Invalid as invalid:
            lines = ["Nothing was imported.", *map(printable, invalid.problems)]
            raise CommandError("\n".join(lines)) from None
        except WouldOverwrite as refusal:
            raise CommandError("\n".join(map(printable, refusal.lines))) from None

        self.warn(plan.warnings)
        if plan.setup.is_taken:
            for name in plan.setup.settings:
                self.stdout.write(f"setting {name}")
            for tool in plan.setup.tools.changes:
                self.stdout.write(f"{'created' if tool.is_new else 'updated'} tool {tool.name}")
        for change in plan.changes:
            if change.outcome != "unchanged":
                self.stdout.write(f"{change.outcome} {change.after.slug}")
        for test in plan.tests:
            self.stdout.write(printable(f"test {test.after.name}"))
        for article in plan.articles:
            if article.outcome != "unchanged":
                self.stdout.write(printable(f"{article.outcome} article {article.after.title}"))
        ending = " This was a dry run: nothing has changed." if dry_run else ""
        self.stdout.write(f"{plan.summary}{ending}")

    def _show_progress(self, doing: str, done: int, total: int) -> None:
        if not total:
            self.tell(f"{doing}...")
        elif total >= _SKILLS_PER_LINE and (done == total or done % _SKILLS_PER_LINE == 0):
            self.tell(f"{doing}: {done:,} of {total:,} skills")
