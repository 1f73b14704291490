from typing import Any

from executions.sweeping import end_lapsed_runs
from skillengine.management.base import PlainCommand
from skills.actions.fitting import refit_all


class Command(PlainCommand):
    help = "End the runs that have expired or whose skill is no longer live; redo lost fits."

    def handle(self, **options: Any) -> None:
        refit_all()
        self.stdout.write(f"Runs ended: {end_lapsed_runs()}")
