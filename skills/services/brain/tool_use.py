"""Which tools a model is offered, and which of its requests may be carried out."""

import json
from collections.abc import Iterator
from typing import Any

import regex

from skills.services.brain.calls import ToolRequest
from skills.services.brain.writing import Writing
from skills.services.conversation import offers
from skills.services.flow.tool_calls import ToolOffer
from skills.services.flow.tool_schema import arguments_fault
from skills.services.outcome import Outcome
from skills.services.text.masking import MASK, texts_in
from skills.services.text.normalising import fold_digits
from skills.services.validation.cleaning import to_json

HAND_OVER = ToolOffer(
    "hand_over",
    "Passes the customer to a person. Only if they want one, or the instructions say so.",
    {
        "type": "object",
        "properties": {
            "reason": {"type": "string", "description": "For the person who takes over."}
        },
        "required": ["reason"],
    },
)
_DAY_OR_TIME = regex.compile(r"\d{4}-\d\d-\d\d(?:[T ][\d:.+Z-]+)?|\d\d?:\d\d")
# What could name somebody's record: an address, or a word with a digit and some length.
_IDENTIFIER = regex.compile(r"[\w.+-]+@[\w.-]*\w|(?=[\w-]*\d)\w[\w-]{2,}")


class Refused(Exception):
    """The message is for the model and for operators, and quotes no data."""


def offered(outcome: Outcome, *, can_ask: bool) -> list[ToolOffer]:
    """A tool that changes something needs a yes, which cannot be asked beside a flow's question."""
    bound = outcome.turn_context.tools
    tools = [
        ToolOffer(tool.name, tool.description, tool.parameters)
        for tool in (outcome.guidance.tools if outcome.guidance else [])
        if tool.name != HAND_OVER.name and (can_ask or bound[tool.name].read_only)
    ]
    return [*tools, HAND_OVER] if offers.has_agents(outcome) else tools


def arguments_for(request: ToolRequest, outcome: Outcome, writing: Writing) -> dict[str, Any]:
    """What to send, with the host's values. Raises `Refused`."""
    tool = next((each for each in writing.call.tools if each.name == request.name), None)
    if tool is None or (tool != HAND_OVER and tool.name not in outcome.turn_context.tools):
        raise Refused("There is no such tool.")
    if (arguments := request.arguments) is None:
        raise Refused("The arguments are not a JSON object.")
    if tool == HAND_OVER:
        return arguments
    if MASK in to_json(arguments):
        raise Refused("A masked value cannot be sent.")
    fixed = host_values(outcome, [*arguments, *(tool.parameters or {}).get("properties", ())])
    for name in fixed.keys() & arguments.keys():
        if str(arguments[name]) != str(fixed[name]):
            raise Refused(f'Leave "{name}" out: it is known, and cannot be another.')
    if _is_prompted_by_data(
        {k: v for k, v in arguments.items() if k not in fixed}, outcome, writing
    ):
        raise Refused(
            "A number or address in the arguments is not the customer's. Ask them for it."
        )
    if fault := arguments_fault(tool.parameters, arguments | fixed):
        raise Refused(fault)
    return arguments | fixed


def host_values(outcome: Outcome, names: list[str]) -> dict[str, Any]:
    """An argument that is named like a key of the context is the host's to give."""
    context = outcome.run.context if outcome.run else outcome.turn_context.message.context
    return {name: context[name] for name in names if context.get(name) is not None}


def _is_prompted_by_data(arguments: dict[str, Any], outcome: Outcome, writing: Writing) -> bool:
    """Whether an article, or prose in a tool's result, could have put an identifier there.

    Once the model has read either, each must be the customer's, the host's or the operators', or
    be a whole field of a result.
    """
    layers = outcome.turn_context.message.layers
    if not (outcome.passages or writing.results or (layers and layers.kb)):
        return False
    fields = [each for result in writing.results for each in texts_in(json.loads(result))]
    trusted = [
        *writing.customer_texts,
        *texts_in(outcome.turn_context.message.context),
        *texts_in([tool.parameters for tool in writing.call.tools]),
        *(each for each in fields if len(each.split()) == 1),
        (outcome.guidance and outcome.guidance.skill_layer) or "",
    ]
    known = {each for text in trusted for each in _identifiers(text)}
    typed = {regex.sub(r"(?<=\d)[ -](?=\d)", "", text) for text in writing.customer_texts}
    known.update(each for text in typed for each in _identifiers(text))
    return any(each not in known for text in texts_in(arguments) for each in _identifiers(text))


def _identifiers(text: str) -> Iterator[str]:
    text = _DAY_OR_TIME.sub(" ", fold_digits(text)).casefold()
    return (
        found[0].replace("-", "")
        for found in _IDENTIFIER.finditer(regex.sub(r"\p{Han}", " ", text))
    )
