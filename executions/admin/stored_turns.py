"""What a stored turn said, and what came of it, as lists, exports and transcripts show it."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import OuterRef, Subquery
from pydantic import BaseModel, ValidationError

from executions.models import Turn
from executions.runtime.responses import ReplyMessage
from skills.editor.narration import in_words
from skills.services import events
from skills.services.events import Event
from skills.services.knowledge import Source


class StoredReply(BaseModel):
    language: str = ""
    messages: list[ReplyMessage] = []
    skill_layer: str | None = None
    sources: list[Source] = []

    @classmethod
    def of(cls, response: object) -> "StoredReply":
        try:
            return cls.model_validate(response)
        except ValidationError:
            return cls()


def events_in(trace: object) -> list[Event] | None:
    try:
        return events.TRACE.validate_python(trace)
    except ValidationError:
        return None


def customers_words(turns: Sequence[Turn]) -> dict[UUID, str]:
    """Each turn's text, or else the label of the button that was pressed."""
    earlier = Turn.across_organizations.filter(
        thread=OuterRef("thread"), number__lt=OuterRef("number")
    )
    silent = Turn.across_organizations.filter(pk__in=[t.pk for t in turns if not t.text.strip()])
    asked = silent.annotate(question=Subquery(earlier.order_by("-number").values("response")[:1]))
    pressed = {
        turn_id: _pressed(request, trace, StoredReply.of(question))
        for turn_id, request, trace, question in asked.values_list(
            "pk", "request", "trace", "question"
        )
    }
    return {turn.pk: pressed.get(turn.pk, turn.text) for turn in turns}


def _pressed(request: object, trace: object, question: StoredReply) -> str:
    answers = (each for each in events_in(trace) or () if isinstance(each, events.AnswerAccepted))
    answer = next((each.value for each in answers if not each.prefilled_from), None)
    sent = request.get("choice") if isinstance(request, dict) else None
    value = answer if sent is None else sent  # the turns of 0.1.0 have only the answer
    choices = (choice for message in question.messages for choice in message.choices)
    label = next((choice.label for choice in choices if choice.value == value), "")
    return label or ("" if sent is None else in_words(sent))


def result_of(turn: Turn) -> tuple[str, str]:
    """In words, and the tone of its badge."""
    if turn.action == Turn.Action.TRANSFER:
        return "Handed over", "warn"
    if turn.routing == Turn.Routing.ASKED:
        return "Asked which skill", "info"
    # The engine's own reply may end in a question too, such as the offer of a person.
    is_own_question = turn.action == Turn.Action.ASK and not turn.execution_id
    if turn.action in (Turn.Action.ASK, Turn.Action.END) and not is_own_question:
        return "Answered by a flow", "good"
    if turn.source_ids:
        return "Answered from an article", "good"
    if turn.abstain or (turn.routing == Turn.Routing.MISSED and turn.guidance_was_on):
        return "No skill matched", ""
    if turn.action != Turn.Action.GENERATE:
        return "Answered by Skill Engine", "good"
    return ("Answered with guidance", "info") if turn.source_refs else ("No guidance given", "")
