from typing import Any

from executions.sweeping import delete_what_is_not_kept, end_lapsed_runs
from skillengine.management.base import PlainCommand
from skills.actions.publishing.fitting import refit_all


class Command(PlainCommand):
    help = "End the runs that have lapsed, apply retention, and redo lost fits."

    def handle(self, **options: Any) -> None:
        refit_all()
        self.stdout.write(f"Runs ended: {end_lapsed_runs()}")
        for kind, count in delete_what_is_not_kept().items():
            self.stdout.write(f"{kind.capitalize()} deleted: {count}")
