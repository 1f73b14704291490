"""A model's call of a tool that is not read-only is put to the customer, and made on their yes."""

from dataclasses import replace
from typing import Any

from skills.services import events, routing
from skills.services.answers import read_answer
from skills.services.brain import plain, tool_use
from skills.services.brain.calls import Exchange, ModelAnswer, ToolRequest
from skills.services.brain.falling_back import has_acted
from skills.services.brain.prompting import new_writing, reasons_against
from skills.services.brain.writing import Writing
from skills.services.catalog import Catalog
from skills.services.conversation.replies import YES_NO, picked
from skills.services.flow import follow_ups
from skills.services.flow.formats import format_value
from skills.services.flow.thread import Proposal
from skills.services.flow.tool_calls import ToolCall
from skills.services.flow.turn_context import TurnContext
from skills.services.outcome import Outcome

_CONFIRMED_CHARS = 1_000


def propose(call: ToolCall, outcome: Outcome, writing: Writing) -> Outcome:
    """The engine words the question, so that the customer agrees to just what would be sent."""
    turn_context = outcome.turn_context
    shown = turn_context.mask(call.arguments, outcome.run)
    if any(
        (each.tool, each.arguments) == (call.name, shown)
        for each in outcome.all(events.ModelToolCalled)
    ):
        raise tool_use.Refused("This call has just been made.")
    fixed = tool_use.host_values(outcome, list(shown))
    words = _in_words(call.name, {k: v for k, v in shown.items() if k not in fixed}, outcome)
    if len(words) > _CONFIRMED_CHARS or reasons_against(words, outcome, writing):
        raise tool_use.Refused("The customer cannot be shown these arguments.")
    if has_acted(outcome):
        outcome = outcome.saying("tool_done")
    skill_ids = [skill.id for skill in plain.rendered_skills(outcome)]
    proposal = Proposal(id=call.id, tool=call.name, arguments=call.arguments, skill_ids=skill_ids)
    question = follow_ups.question(
        turn_context.phrase("confirm_tool", call=words), follow_ups.yes_or_no(turn_context)
    )
    proposed = events.ModelToolProposed(tool=call.name, arguments=shown)
    outcome = replace(outcome, wait=None, writing=None).with_events(
        proposed, events.Replied(by="phrase"), question
    )
    return outcome.remembering(
        proposal=proposal, question_id=turn_context.new_id("proposal"), has_abstained=False
    )


def take_reply(catalog: Catalog, outcome: Outcome) -> Outcome | None:
    """The turn, if the message is one. After anything else, the call is forgotten."""
    earlier, turn_context = outcome.earlier, outcome.turn_context
    if not (proposal := earlier.proposal):
        return None
    is_current = turn_context.message.in_reply_to in (None, earlier.question_id)
    name, arguments = proposal["tool"], proposal["arguments"]
    if not (is_current and (reply := _yes_or_no(name, turn_context))):
        return None
    live = list(filter(None, map(catalog.skills.get, proposal["skill_ids"])))
    guided = routing.guide(catalog, routing.Route("generate", live, outcome))
    is_offered = guided.guidance and any(tool.name == name for tool in guided.guidance.tools)
    is_the_same_customer = (
        tool_use.host_values(outcome, list(arguments)).items() <= arguments.items()
    )
    is_accepted = reply == "yes" and bool(is_offered) and is_the_same_customer
    answered = events.ProposalAnswered(tool=name, is_accepted=is_accepted)
    if not is_accepted:
        return plain.saying(
            outcome.with_events(answered), turn_context.phrase("tool_declined"), "phrase"
        )
    request = ToolRequest(proposal["id"], name, turn_context.mask(arguments, None))
    writing = new_writing(guided).after(Exchange(ModelAnswer(requests=[request])))
    return replace(
        guided.with_events(answered),
        wait=ToolCall(proposal["id"], name, arguments),
        writing=replace(writing, requests=[request]),
    )


def _yes_or_no(tool: str, turn_context: TurnContext) -> str | None:
    """An answer may repeat the action, as "yes, cancel it" does for `cancel_order`."""
    message = turn_context.message
    reply = picked(follow_ups.yes_or_no(turn_context), turn_context)
    if reply or message.choice is not None:
        return reply
    is_yes = read_answer(YES_NO, message.text, turn_context.locale, f"{_action(tool)}?")
    return None if is_yes is None else "yes" if is_yes else "no"


def _action(tool: str) -> str:
    return tool.replace("_", " ").replace("-", " ").capitalize()


def _in_words(name: str, arguments: dict[str, Any], outcome: Outcome) -> str:
    """Every value, however deep, on one line."""

    def spelt(value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(
                f"{key.replace('_', ' ')}: {spelt(each)}" for key, each in value.items()
            )
        if isinstance(value, list):
            return f"[{'; '.join(map(spelt, value))}]"
        return format_value(value, None, outcome.turn_context.style)

    action = _action(name)
    return " ".join(f"{action} ({spelt(arguments)})".split()) if arguments else action
