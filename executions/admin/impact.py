"""The publish dialog's panel about what the draft would do to recent messages."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django_htmx.http import trigger_client_event

from executions.insights.impact import Move, impact_of
from skills.actions.teaching import teach
from skills.admin.base import SkillPage, page, reasons_for
from skills.services import limits
from skills.services.errors import Invalid, Unavailable
from skills.services.validation.cleaning import clean_text

_SHOWN = 50  # of each list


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
        current = self.specialist.skills.filter(archived_at=None)
        names = {skill.slug: skill.name for skill in current}
        # What it would take from other skills is what most needs a look.
        taken = [move for move in impact.gained if move.before]
        lists = {
            "Takes from other skills": taken,
            "Takes from articles": [move for move in impact.gained if move.article_before],
            "Gains": [move for move in impact.gained if not (move.before or move.article_before)],
            "Loses": impact.lost,
            "Asks which skill is meant": [move for move in impact.other if move.asked_after],
            "Moves between other skills": [move for move in impact.other if not move.asked_after],
        }
        return {
            "impact": impact,
            "guidance_is_off": is_off,
            "guidance_is_assumed": assumed,
            "lists": [self._list(title, moves, names) for title, moves in lists.items() if moves],
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        if not (text := clean_text(request.POST.get("text", "")).strip()):
            raise Invalid.at("", "Choose a message.")
        teach(self.actor, self.skill, "counter_examples", [text])
        return trigger_client_event(HttpResponse(status=204), "draft-taught")

    def _list(self, title: str, moves: list[Move], names: dict[str, str]) -> dict[str, Any]:
        rows = [
            {
                "move": move,
                "before": _in_words(move.before, move.asked_before, move.article_before, names),
                "after": _in_words(move.after, move.asked_after, move.article_after, names),
                "can_counter": (move.before or move.article_before)
                and move.before != self.skill.slug
                and self.skill.slug in (move.after, *move.asked_after)
                and len(move.text) <= limits.EXAMPLE_CHARS,
            }
            for move in moves[:_SHOWN]
        ]
        total = sum(move.count for move in moves)
        return {"title": title, "total": total, "rows": rows, "more": len(moves) - len(rows)}


def _in_words(
    taker: str | None, offered: list[str], article: str | None, names: dict[str, str]
) -> str:
    if offered:
        return "a question that offers " + ", ".join(f"“{names.get(s, s)}”" for s in offered)
    if taker:
        return names.get(taker, taker)
    return f"the article “{article}”" if article else "no skill"
