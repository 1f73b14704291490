from importlib import import_module

from django.apps import AppConfig


class ExecutionsConfig(AppConfig):
    name = "executions"

    def ready(self) -> None:
        for registers_jobs in ("executions.jobs", "executions.channels.resuming"):
            import_module(registers_jobs)
        import_module("executions.channels.hand_over_tool")  # joins every turn
        import_module("executions.inbox.departures")  # connects its signals
