from typing import Any

from executions.sweeping import end_lapsed_runs
from skillengine.management.base import PlainCommand


class Command(PlainCommand):
    help = "End the runs that have expired or whose skill is no longer live."

    def handle(self, **options: Any) -> None:
        self.stdout.write(f"Runs ended: {end_lapsed_runs()}")
