"""A flow's funnel, and turning a rejected answer into a synonym."""

from functools import cached_property
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize

from executions.insights.failures import CALL_FAILED
from executions.insights.funnel import RUNS, Stage, funnel_of
from skills.actions import synonyms
from skills.admin.base import page
from skills.admin.versions import VersionsBase
from skills.catalog.status import status_of
from skills.editor.graph import graph_of
from skills.editor.narration import END_REASONS
from skills.models import Version
from skills.services import limits
from skills.services.definition import Option, QuestionStep
from skills.services.errors import Invalid

_REASONS = END_REASONS | {CALL_FAILED: "The flow that it runs failed"}


@page("funnel/", "funnel")
class FunnelPage(VersionsBase):
    template = "executions/funnel/funnel.html"

    def context(self) -> dict[str, Any]:
        numbers = list(self.skill.versions.order_by("-number").values_list("number", flat=True))
        shown: dict[str, Any] = {"state": status_of(self.skill), "numbers": numbers}
        if not numbers:
            return shown
        usual = self.skill.published.number if self.skill.published else numbers[0]
        version = shown["version"] = self.version(self.request.GET.get("version") or usual)
        try:
            return shown | self._funnel(version)
        except Invalid as damaged:
            return shown | {"obstacle": str(damaged)}

    def post(self, request: HttpRequest) -> HttpResponse:
        step_id, key, text = (request.POST.get(name, "") for name in ("step", "option", "text"))
        number = self.version(request.POST.get("version")).number
        option = synonyms.add_synonym(self.actor, self.skill, step_id, key, text)
        done = f"In the draft, “{text}” now means “{synonyms.label_of(option)}”. Publish to use it."
        return self.go_to(f"{self.url('funnel')}?version={number}", done)

    def _funnel(self, version: Version) -> dict[str, Any]:
        steps, funnel = self.definition_of(version).steps, funnel_of(version)
        stages = funnel.stages
        return {
            "funnel": funnel,
            "is_partial": funnel.runs == RUNS,
            "graph": graph_of(version.definition),
            "notes": {step_id: _note(stage) for step_id, stage in stages.items()},
            "rows": [(s.name or s.id, stages[s.id], _endings(stages[s.id])) for s in steps],
            "questions": [
                self._question(step, stages[step.id])
                for step in steps
                if isinstance(step, QuestionStep)
            ],
        }

    def _question(self, step: QuestionStep, stage: Stage) -> dict[str, Any]:
        shown: dict[str, Any] = {"id": step.id, "name": step.name or step.id}
        if step.sensitive or self._has_become_sensitive(step):
            return shown | {"is_sensitive": True}
        options: list[Option] = []
        answers = stage.rejected + stage.intercepted
        if step.input_validation.options and answers:
            try:
                options = synonyms.options_in_draft(self.skill, step.id)
            except Invalid as none:
                shown["obstacle"] = str(none)
        shown["options"] = [(synonyms.key_of(each), synonyms.label_of(each)) for each in options]
        shown["answers"] = [
            {
                "text": answer.text,
                "count": answer.count,
                "taker": self._taker(answer.taken_by),
                "fits": len(answer.text) <= limits.TERM_CHARS,
                "means": (meant := synonyms.option_called(answer.text, options))
                and synonyms.label_of(meant),
            }
            for answer in answers
        ]
        return shown

    def _taker(self, slug: str | None) -> str | None:
        return "an article" if slug == "" else slug and f"“{self._names.get(slug, slug)}”"

    @cached_property
    def _names(self) -> dict[str, str]:
        return {skill.slug: skill.name for skill in self.specialist.skills.order_by("created_at")}

    def _has_become_sensitive(self, step: QuestionStep) -> bool:
        published = self.skill.published.definition if self.skill.published else None
        later = [*synonyms.questions_in(self.skill.draft), *synonyms.questions_in(published)]
        return any(each.get("id") == step.id and each.get("sensitive") for each in later)


def _note(stage: Stage) -> str:
    ended = f" · {stage.endings.total():,} ended" if stage.endings else ""
    return f"{stage.reached:,} run{pluralize(stage.reached)}{ended}"


def _endings(stage: Stage) -> list[tuple[str, int]]:
    ended = [(_REASONS.get(why, why), count) for why, count in stage.endings.most_common()]
    ended += [(f"{_REASONS[why]}, but went on", n) for why, n in stage.setbacks.most_common()]
    return [*ended, ("Still waiting", stage.waiting)] if stage.waiting else ended
