"""A turn's events in plain words, for the transcript and the test chat."""

from collections.abc import Callable, Mapping

from django.utils.safestring import SafeString

from skills.editor.narration import brain, conversation, routing, runs, steps
from skills.editor.narration.facts import Facts, in_words
from skills.editor.narration.line import Line, quoted
from skills.editor.narration.runs import END_REASONS
from skills.services import events
from skills.services.events import Event
from skills.services.flow.run_events import run_ids

__all__ = ["END_REASONS", "Facts", "Line", "in_words", "narrate"]


def narrate(
    happened: list[Event],
    step_names: Mapping[str, Mapping[str, str]] | None = None,
    last_run_id: str = "",
    skill_name: Callable[[str], str] = str,
) -> list[Line]:
    """What the customer was told is left to the bubbles.

    `step_names` are by run, then by step id. A step with no name goes by its id.
    `skill_name` gives the name of the skill with a slug.
    """

    def named(*slugs: str) -> SafeString:
        return quoted(*map(skill_name, slugs))

    lines: list[Line] = []
    move = next((event.move for event in happened if isinstance(event, events.MoveMade)), None)
    unsaid = _unsaid(happened)
    followers = [*happened[1:], None]
    for event, following, run_id in zip(
        happened, followers, run_ids(happened, last_run_id), strict=False
    ):
        if not (event in unsaid or _goes_without_saying(event, following)):
            step_id = getattr(event, "step_id", "")
            step = quoted((step_names or {}).get(run_id, {}).get(step_id) or step_id)
            lines += routing.lines(event, move, named) + runs.lines(event, named)
            lines += steps.lines(event, step) + conversation.lines(event, step)
            lines += brain.lack_of_answers(event, happened) + brain.lines(event, named)
    return lines


def _unsaid(happened: list[Event]) -> list[Event]:
    """A failure that its model call tells already, and a prompt that no model was given."""
    calls = [event for event in happened if isinstance(event, events.ModelCalled)]
    unsaid: list[Event] = [events.Degraded(cause=call.error) for call in calls if call.error]
    has_replied = any(isinstance(event, events.Replied) for event in happened)
    if has_replied and not any(call.purpose == "generate" for call in calls):
        unsaid += (e for e in happened if isinstance(e, events.GuidanceGiven | events.Abstained))
    return unsaid


def _goes_without_saying(event: Event, following: Event | None) -> bool:
    if isinstance(event, events.StepEntered):
        return getattr(following, "step_id", None) == event.step_id
    is_unmatched = isinstance(event, events.Matched) and not (
        event.matches or routing.misses(event, quoted)
    )
    return is_unmatched and isinstance(following, events.Abstained | events.AnswerRejected)
