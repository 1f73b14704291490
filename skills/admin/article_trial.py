"""Trying a question against what is live. Nothing is stored, and no model is called."""

from typing import Any
from uuid import uuid4

from django import forms
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from skills.actions.articles import search
from skills.admin.base import SpecialistPage, page
from skills.admin.forms import ActionForm
from skills.catalog.live import catalog_of
from skills.roles import Ability
from skills.services import events, limits, turn
from skills.services.brain import plain
from skills.services.message import Message
from skills.services.validation.parsing import parse


class QuestionForm(ActionForm):
    text = forms.CharField(
        max_length=limits.MESSAGE_CHARS, error_messages={"required": "Type a question first."}
    )


@page("articles/try/", "try_question")
class TryQuestion(SpecialistPage):
    write = Ability.EVALUATE

    def post(self, request: HttpRequest) -> HttpResponse:
        form = QuestionForm(request.POST)
        tried = form.attempt(lambda data: self._try(data["text"]))
        return self.render("skills/articles/tried.html", form=form, **(tried or {}))

    def _try(self, text: str) -> dict[str, Any]:
        """It is routed as a customer's first message, since a skill or a rule may come first."""
        catalog = catalog_of(self.specialist).with_guidance_on()
        catalog.require_loaded()
        message = parse(Message, {"text": text})
        destination, outcome = turn.evaluate(catalog, message, timezone.now(), uuid4())
        skills = (catalog.skills.get(match.skill_id) for match in outcome.matches)
        tried = {
            "verdict": destination,
            "skill": next(filter(None, skills), None),
            "found": search(self.specialist, text, outcome.turn_context.language),
        }
        if destination != "generate":
            return tried
        replied = plain.reply(outcome)
        author, said = replied.all(events.Replied)[0].by, replied.all(events.Said)[0].text
        source = outcome.passages[0].source if outcome.passages else None
        return tried | {"verdict": author, "reply": said, "source": source}
