from collections import Counter
from typing import Any

from django.core.management.base import CommandError

from executions.jobs import RUNS_ENDED
from skillengine.management.base import PlainCommand
from skills.jobs.worker import run_recurring


class Command(PlainCommand):
    help = "Run the recurring background jobs once: fits, expiry, retention and clean-ups."

    def handle(self, **options: Any) -> None:
        results = list(run_recurring())
        counts = sum(filter(None, results), Counter[str]())
        self.stdout.write(f"{RUNS_ENDED}: {counts.pop(RUNS_ENDED, 0)}")
        for what, count in counts.items():
            self.stdout.write(f"{what}: {count}")
        if failed := results.count(None):
            raise CommandError(f"Jobs failed: {failed}. The log above says which.")
