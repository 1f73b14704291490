"""The list of runs, the page of one, and abandoning it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import tzinfo
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from executions.admin.filters import STATUSES, RunFilters
from executions.admin.listing import HistoryList, spreadsheet_time
from executions.admin.pagination import Paginator
from executions.admin.transcript import Transcript, path_in, step_names
from executions.insights.traces import events_by_run
from executions.models import Execution
from executions.runtime import runner
from executions.runtime.store import ThreadKey
from skills.actions.audit import record
from skills.admin.base import Page, page
from skills.editor.graph import graph_of
from skills.editor.narration import END_REASONS, Facts, in_words
from skills.models.tenancy import find


@page("runs/", "runs")
class RunList(HistoryList):
    template = "executions/history/runs.html"
    name = "runs"
    filters = RunFilters
    columns = (
        "Run", "Conversation", "Specialist", "Skill", "Version", "Status", "Why it ended",
        "What failed", "Last step", "Started ({zone})", "Ended ({zone})", "Collected data",
    )  # fmt: skip

    def exported(self, paginator: Paginator[Execution], zone: tzinfo) -> Iterator[Sequence[object]]:
        for run in replace(
            paginator, matching=paginator.matching.defer(None).defer("state", "sealed")
        ):
            yield (
                run.id,
                run.thread.name,
                run.specialist.name,
                run.skill.slug,
                run.version.number,
                STATUSES.get(run.status, run.status),
                _reason(run),
                run.failed_reason,
                run.current_step_id,
                spreadsheet_time(run.started_at, zone),
                spreadsheet_time(run.completed_at, zone),
                _data_in_lines(run.collected_data),
            )

    def context(self) -> dict[str, Any]:
        context = super().context()
        if found := context.get("found"):
            context["runs"] = [(run, _reason(run)) for run in found.rows]
        return context


class OneRun(Page):
    section = "history"

    def load(self) -> None:
        runs = self.rows(Execution).select_related("specialist", "thread", "skill", "version")
        self.run = find(runs, pk=self.kwargs["id"])


@page("runs/<uuid:id>/", "run")
class RunPage(OneRun):
    template = "executions/history/run.html"

    def context(self) -> dict[str, Any]:
        run = self.run
        turns = run.turns.values_list("trace", "execution").iterator(chunk_size=50)
        return {
            "run": run,
            "reason": _reason(run),
            "step": step_names(run.version).get(run.current_step_id, run.current_step_id),
            "facts": Facts.of("Collected data", run.collected_data),
            "pending": Facts.of("Given ahead", run.state.get("pending_data", {})),
            "graph": graph_of(run.version.definition),
            "path": path_in(events_by_run(*turn)[str(run.id)] for turn in turns),
            "is_finished": run.end_reason == "finished",
            "transcript": Transcript.around(
                run.turns, self.request.GET, run.thread.executions.filter(pk=run.pk)
            ),
        }


@page("runs/<uuid:id>/abandon/", "abandon_run")
class AbandonRun(OneRun):
    def post(self, request: HttpRequest) -> HttpResponse:
        run = self.run
        thread_key = ThreadKey(self.organization.id, run.specialist_id, run.thread.name)
        if not runner.abandon(thread_key, run.id):
            messages.info(request, "This run was over already.")
            return self.go_to(self.url("run"))
        record(self.actor, "run.abandon", run, run.specialist, skill=run.skill.slug)
        return self.go_to(self.url("run"), "The run is abandoned. The next message starts afresh.")


def _reason(run: Execution) -> str:
    return END_REASONS.get(run.end_reason, run.end_reason)


def _data_in_lines(data: object) -> str:
    if not isinstance(data, dict):
        return in_words(data)
    return "\n".join(f"{key}: {in_words(value)}" for key, value in data.items())
