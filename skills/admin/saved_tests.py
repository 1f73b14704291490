"""The saved tests of a specialist. Opening a page runs them."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone
from django_htmx.http import trigger_client_event

from skills.actions.saved_tests import accept_behaviour, create_test, delete_test, rename_test
from skills.admin.base import SkillPage, SpecialistPage, page, reasons_for
from skills.catalog.live import catalog_of
from skills.catalog.status import Statuses
from skills.editor import untested
from skills.editor.chat import TestChat
from skills.editor.narration import Facts
from skills.evaluation.coverage import draft_coverage
from skills.evaluation.saved_tests import catalog_with_drafts, report_on, run_tests
from skills.models import SavedTest
from skills.models.tenancy import find
from skills.services.catalog import Catalog
from skills.services.errors import Invalid, StaleRevision
from skills.services.saved_tests.accepting import ChangedTurn, acceptance_of
from skills.services.saved_tests.judging import in_words
from skills.services.saved_tests.recording import record_turns
from skills.services.saved_tests.spec import Expectation, Script, ScriptTurn
from skills.services.validation.parsing import parse


class RunningPage(SpecialistPage):
    """`?drafts=` names the skills whose drafts count as live."""

    @property
    def drafts(self) -> list[str]:
        return self.request.GET.getlist("drafts")

    @property
    def query(self) -> str:
        return f"?{urlencode({'drafts': self.drafts}, doseq=True)}" if self.drafts else ""

    def catalog(self) -> tuple[Catalog, list[str]]:
        """With the drafts; or else what is live, and why."""
        try:
            return catalog_with_drafts(self.specialist, self.drafts), []
        except Invalid as invalid:
            return catalog_of(self.specialist), reasons_for(invalid)


@page("tests/", "tests")
class SavedTestList(RunningPage):
    template = "skills/tests/list.html"

    def context(self) -> dict[str, Any]:
        catalog, obstacles = self.catalog()
        report, statuses = run_tests(self.specialist, catalog), Statuses(self.specialist)
        failed_first = sorted(report.results, key=lambda result: result.passed)
        skills = self.specialist.skills.filter(archived_at=None).select_related("published")
        return {
            "report": report,
            "obstacles": obstacles,
            "listed": self.paginate(failed_first),
            "changed": [
                skill
                for skill in (skills.order_by("slug") if report.results else ())
                if not skill.published or statuses.of(skill).has_unpublished_changes
            ],
        }


class OneTestPage(RunningPage):
    test: SavedTest

    def load(self) -> None:
        super().load()
        self.test = find(self.specialist.tests.all(), pk=self.kwargs["id"])

    def show_again(self, refusal: str) -> HttpResponse:
        """After a write from a page that is out of date."""
        messages.error(self.request, f"{refusal} This is how it is now.")
        return self.go_to(self.url("test") + self.query)


@page("tests/<uuid:id>/", "test")
class SavedTestPage(OneTestPage):
    template = "skills/tests/test.html"

    def context(self) -> dict[str, Any]:
        catalog, obstacles = self.catalog()
        [result] = report_on(self.specialist, [self.test], catalog).results
        context = {"result": result, "obstacles": obstacles}
        try:
            script = parse(Script, self.test.script)
        except Invalid:
            return context
        acceptance = acceptance_of(script, catalog, timezone.now())
        numbered = enumerate(script.turns, 1)
        turns = [_shown(turn, acceptance.changed.get(number)) for number, turn in numbered]
        return context | {"acceptance": acceptance, "turns": turns}

    def post(self, request: HttpRequest) -> HttpResponse:
        name, was = request.POST.get("name", ""), request.POST.get("was")
        try:
            rename_test(self.actor, self.test, name, was=was)
        except StaleRevision as stale:
            return self.show_again(f"Not renamed to “{name}”. {stale}")
        return self.go_to(self.url("test") + self.query, "The test is renamed.")


@page("tests/<uuid:id>/accept/", "accept_test")
class AcceptBehaviour(OneTestPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        catalog = catalog_with_drafts(self.specialist, self.drafts)
        try:
            accept_behaviour(self.actor, self.test, catalog, request.POST.get("fingerprint", ""))
        except StaleRevision as stale:
            return self.show_again(f"Nothing was accepted. {stale}")
        return self.go_to(self.url("test") + self.query, "The test now expects this behaviour.")


@page("tests/<uuid:id>/delete/", "delete_test")
class DeleteTest(OneTestPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        try:
            delete_test(self.actor, self.test, fingerprint=request.POST.get("fingerprint"))
        except StaleRevision as stale:
            return self.show_again(f"Not deleted. {stale}")
        return self.go_to(self.url("tests"), f"The test “{self.test.name}” is deleted.")


@page("chat/save/", "save_chat")
class SaveChat(SkillPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        test_chat = TestChat.unsealed(request.POST.get("token", ""), self.skill)
        recording = record_turns(test_chat.turns)
        test = create_test(self.actor, self.specialist, recording.as_test(), number_name=True)
        saved = self.render(
            "skills/tests/saved.html", test=test, notice=recording.notice(test.name)
        )
        return trigger_client_event(saved, "test-saved")


@page("coverage/", "coverage")
class DraftCoverage(SkillPage):
    """For the editor's diagram."""

    def get(self, request: HttpRequest) -> HttpResponse:
        if (coverage := draft_coverage(self.skill)) is None:
            return JsonResponse({})
        marks = untested.marks_of(coverage)
        return JsonResponse({"summary": untested.in_words(coverage), "marks": marks})


def _shown(turn: ScriptTurn, change: ChangedTurn | None) -> dict[str, Any]:
    shown = {"sent": turn, "given": _given(turn), "expected": in_words(turn.expect)}
    if change is None:
        return shown
    accepted = in_words(Expectation.model_validate(change.expect))
    return shown | {"differences": change.differences, "accepted": accepted}


def _given(turn: ScriptTurn) -> list[Facts]:
    answers = [
        *turn.tool_results.items(),
        *((c.tool, c.error or c.result) for c in turn.tool_calls),
    ]
    about = ({"Time zone": turn.time_zone} if turn.time_zone else {}) | turn.context
    given = [("About the customer", about), ("Classification", turn.classification)]
    given += [("From the model", {"The model said": turn.decision})] if turn.decision else []
    given += [
        (f"From the tool {tool}", answer if isinstance(answer, dict) else {"Answer": answer})
        for tool, answer in answers
    ]
    return [Facts.of(title, data) for title, data in given if data]
