"""The publish dialog's panel about what the draft would do to recent messages."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django_htmx.http import trigger_client_event

from executions.insights.impact import Impact, Move, impact_of
from skills.actions.teaching import teach
from skills.admin.base import SkillPage, page, reasons_for
from skills.editor import untested
from skills.evaluation.coverage import draft_coverage
from skills.models import Skill
from skills.services import limits
from skills.services.errors import Invalid, Unavailable
from skills.services.validation.cleaning import clean_text

_SHOWN = 50  # of each list
_HANDED_OVER, _KEPT = "Hands over to a person", "No longer hands over"


@page("impact/", "impact")
class ImpactPanel(SkillPage):
    template = "executions/evidence/impact.html"

    def context(self) -> dict[str, Any]:
        # The dialog offers to switch guidance on for a guidance skill, and only for that.
        is_off = not self.specialist.settings.uses_guidance
        assumed = is_off and not self.skill.draft.get("steps")
        try:
            impact = impact_of(self.skill, timezone.now(), assume_guidance=assumed)
        except (Invalid, Unavailable) as refusal:
            return {"reasons": reasons_for(refusal)}
        results = impact.tests.results
        coverage = draft_coverage(self.skill)
        return {
            "impact": impact,
            "guidance_is_off": is_off,
            "guidance_is_assumed": assumed,
            "lists": lists_of(impact, self.skill),
            # The dialog itself names the tests that fail already, and those that stopped a publish.
            "broken": [result for result in results if result.guards and not result.passed],
            "are_broken_shown": "refused" in self.request.GET,
            "coverage": coverage and untested.in_words(coverage),
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        if not (text := clean_text(request.POST.get("text", "")).strip()):
            raise Invalid.at("", "Choose a message.")
        teach(self.actor, self.skill, "counter_examples", [text])
        return trigger_client_event(HttpResponse(status=204), "draft-taught")


def lists_of(impact: Impact, skill: Skill) -> list[dict[str, Any]]:
    """As the panel's template takes them."""
    names = {each.slug: each.name for each in skill.specialist.skills.filter(archived_at=None)}
    return [_list(*each, skill.slug, names) for each in _lists(impact).items() if each[1]]


def _list(title: str, moves: list[Move], slug: str, names: dict[str, str]) -> dict[str, Any]:
    rows = [
        {
            "move": move,
            "before": "a person"
            if title == _KEPT
            else _in_words(move.before, move.asked_before, move.article_before, names),
            "after": "a person"
            if title == _HANDED_OVER
            else _in_words(move.after, move.asked_after, move.article_after, names),
            "can_counter": move.before != slug
            and slug in (move.after, *move.asked_after)
            and len(move.text) <= limits.EXAMPLE_CHARS,
        }
        for move in moves[:_SHOWN]
    ]
    total = sum(move.count for move in moves)
    return {"title": title, "total": total, "rows": rows, "more": len(moves) - len(rows)}


def _lists(impact: Impact) -> dict[str, list[Move]]:
    """What most needs a look comes first, and a move is in one list only."""
    by_rules = {
        each.model_dump_json() for each in impact.handed_over + impact.no_longer_handed_over
    }
    gained, lost, other = (
        [move for move in moves if move.model_dump_json() not in by_rules]
        for moves in (impact.gained, impact.lost, impact.other)
    )
    return {
        _HANDED_OVER: impact.handed_over,
        _KEPT: impact.no_longer_handed_over,
        "Takes from other skills": [move for move in gained if move.before],
        "Takes from articles": [move for move in gained if move.article_before],
        "Gains": [move for move in gained if not (move.before or move.article_before)],
        "Loses": lost,
        "Asks which skill is meant": [move for move in other if move.asked_after],
        "Moves between other skills": [move for move in other if not move.asked_after],
    }


def _in_words(
    taker: str | None, offered: list[str], article: str | None, names: dict[str, str]
) -> str:
    if offered:
        return "a question that offers " + ", ".join(f"“{names.get(s, s)}”" for s in offered)
    if taker:
        return names.get(taker, taker)
    return f"the article “{article}”" if article else "no skill"
