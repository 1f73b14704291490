"""The test chat: the draft among the other live skills. It stores no conversation."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django_htmx.http import reswap, retarget, trigger_client_event

from skills.actions.audit import record
from skills.actions.checklists import note_trial
from skills.actions.tool_answers import learn_answer
from skills.admin import chat_forms
from skills.admin.base import SkillPage, page
from skills.catalog.surroundings import surroundings_of
from skills.catalog.trial import as_if_published
from skills.editor import labels
from skills.editor.chat import ChatProgress, TestChat, TurnInput, latest_run_of, play
from skills.editor.graph import graph_of
from skills.editor.narration import Facts, narrate
from skills.editor.result_names import names_read
from skills.editor.skill_names import names_at
from skills.editor.wording import worded
from skills.language_models import prepare
from skills.models import Tool
from skills.models.plain_sql import release_connection
from skills.roles import Ability
from skills.services import events
from skills.services.brain.calls import HistoryMessage, ModelCall, ModelResult
from skills.services.catalog import Catalog
from skills.services.checks import check
from skills.services.checks.calls import CallGraph
from skills.services.definition import CallStep, Definition, ToolStep
from skills.services.errors import Invalid, Problem
from skills.services.flow.run import Run
from skills.services.flow.tool_calls import ToolCall
from skills.services.outcome import Outcome
from skills.services.validation.cleaning import to_json
from skills.tools.performing import performer_of

_MOST_PROBLEMS = 8
_FIELD_NAMES = {
    field: label.label or section.title
    for section in labels.SKILL
    for field, label in section.fields.items()
}


@page("chat/", "test_chat")
class ChatPage(SkillPage):
    """`do` is `say` or `start`; or, while a tool call waits, `answer`, `fail` or `call`."""

    write = Ability.EVALUATE

    def post(self, request: HttpRequest) -> HttpResponse:
        do, now = request.POST.get("do", "say"), timezone.now()
        if do == "call":
            self.actor.require(Ability.AUTHOR)
        report = check(
            self.skill.draft,
            self.specialist.settings,
            surroundings=lambda: surroundings_of(self.specialist),
        )
        if report.errors or report.definition is None:
            return self._what_to_fix(report.errors)
        catalog = self._catalog(report.definition, now)
        if faults := CallGraph.of(catalog).problems(self.skill.slug, report.definition):
            return self._what_to_fix(faults)
        test_chat = TestChat.unsealed(request.POST.get("token", ""), self.skill)
        if do not in ("say", "start"):
            return self._go_on(test_chat, catalog, do)
        if test_chat.pause:
            raise Invalid.at("", "Give the tool's result first, or restart the test chat.")
        turn_input = TurnInput(chat_forms.message_of(request.POST), now, starts_flow=do == "start")
        note_trial(self.actor, self.specialist)
        return self._show(self._play(test_chat, turn_input, catalog))

    def _catalog(self, draft: Definition, now: datetime) -> Catalog:
        return as_if_published(self.specialist, {self.skill: draft}, now).with_guidance_on()

    def _play(self, test_chat: TestChat, turn_input: TurnInput, catalog: Catalog) -> ChatProgress:
        def ask_model(call: ModelCall, history: list[HistoryMessage]) -> ModelResult:
            caller = prepare(self.organization.id, self.specialist.id, catalog.settings)
            release_connection()
            return caller.call(call, history)

        return play(test_chat, turn_input, catalog, self.skill, ask_model)

    def _go_on(self, test_chat: TestChat, catalog: Catalog, do: str) -> HttpResponse:
        if (pause := test_chat.pause) is None or do not in ("answer", "fail", "call"):
            raise Invalid.at("", "No tool call is waiting for that.")
        progress = self._play(test_chat, pause.turn_input, catalog)
        if progress.outcome.wait != pause.call:
            return self._show(progress, was_replayed=True)
        if do == "call":
            performer = performer_of(pause.call, progress.outcome, catalog, self.organization.id)
            if tool := self.rows(Tool).filter(name=pause.call.name).first():
                record(self.actor, "tool.test", tool, self.specialist)
            result = performer.perform()
        else:
            result = chat_forms.result_of(self.request.POST, has_failed=do == "fail")
        turn_input = progress.turn_input.answering(pause.call, result)
        response = self._show(self._play(test_chat, turn_input, catalog))
        # Typed rows only echo the names that the draft reads, with its mistakes.
        is_example = do == "call" or self.request.POST.get("pasted", "").strip()
        if is_example and self.actor.can(Ability.AUTHOR):
            learn_answer(self.actor, pause.call.name, result)
            trigger_client_event(response, "answer-learned")
        return response

    def _show(self, progress: ChatProgress, *, was_replayed: bool = False) -> HttpResponse:
        outcome, run = progress.outcome, progress.outcome.run
        names = {
            each.id: {step.id: step.name for step in each.skill.definition.steps}
            for each in outcome.runs
        }
        skill_name = names_at(self.specialist.skills.all(), outcome.turn_context.now)
        own = latest_run_of(str(self.skill.id), outcome)
        trail = {
            "path": progress.path,
            "current": own.step_id if own and own.end_reason is None else None,
            "finished": own is not None and own.end_reason == "finished",
        }
        return self.render(
            "skills/test_chat/reply.html",
            progress=progress,
            outcome=outcome,
            token=progress.test_chat.sealed(),
            trail=to_json(trail),
            said=outcome.all(events.Said),
            sources=outcome.guidance.sources if outcome.guidance and not outcome.wait else [],
            lines=narrate(outcome.events, names, run.id if run else "", skill_name),
            buttons=_buttons(outcome),
            call=_waiting_call(outcome),
            collected=_collected(run),
            pending=_pending(run),
            paused=[_paused(each) for each in reversed(outcome.paused)],
            was_replayed=was_replayed,
            guidance_is_off=not self.specialist.settings.uses_guidance,
        )

    def _what_to_fix(self, errors: list[Problem]) -> HttpResponse:
        steps = {node["key"]: node for node in graph_of(self.skill.draft)["nodes"]}
        problems = []
        for error in worded(errors[:_MOST_PROBLEMS]):
            field, position, *_ = [*error["path"].split("."), ""]
            step = steps.get(f"step {position}") if field == "steps" else None
            problems.append({"step": step, "where": _FIELD_NAMES.get(field), **error})
        more = len(errors) - len(problems)
        response = self.render("skills/test_chat/problems.html", problems=problems, more=more)
        return reswap(retarget(response, "#chat-problems"), "innerHTML")


def _buttons(outcome: Outcome) -> list[tuple[str, str]]:
    """Each choice's label, and the message that pressing it sends."""
    if outcome.wait or outcome.question_id is None:
        return []
    choices = [choice for said in outcome.all(events.Said) for choice in said.choices]
    reply = {"in_reply_to": outcome.question_id}
    return [(c.label, to_json({"text": c.label, "choice": c.value, **reply})) for c in choices]


def _collected(run: Run | None) -> Facts:
    return Facts.of("Collected data", run.shown_data if run else {})


def _pending(run: Run | None) -> Facts:
    return Facts.of("Waiting for their questions", run.pending_data if run else {})


def _paused(run: Run) -> dict[str, Any]:
    return {
        "name": run.skill.definition.name,
        "step": run.step and (run.step.name or run.step.id),
        "collected": _collected(run),
        "pending": _pending(run),
    }


def _waiting_call(outcome: Outcome) -> dict[str, Any] | None:
    if not isinstance(call := outcome.wait, ToolCall):
        return None
    if not outcome.writing and (run := outcome.run) and isinstance(run.step, ToolStep):
        masked = outcome.all(events.ToolCalled)[-1].arguments
        names = names_read(run.skill.definition, run.step, _callers(run, outcome))
    else:  # the model's call, which reads whatever it is given
        masked, names = outcome.turn_context.mask(call.arguments, outcome.run), []
    return {"tool": call.name, "arguments": Facts.of("Sent", masked), "names": names or [""]}


def _callers(run: Run, outcome: Outcome) -> Iterator[tuple[Definition, CallStep]]:
    for below in reversed(outcome.paused):
        if below.id == run.caller_id and isinstance(below.step, CallStep):
            yield below.skill.definition, below.step
            run = below
