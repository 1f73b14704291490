"""The checks speak to API users, in the names of fields. This says the same in the form's words."""

from collections.abc import Iterable

from skills.services.errors import Problem

# By a problem's code. The names in braces are its parameters.
WORDING = {
    "unknown_key": "This does not belong here. Remove it.",
    "wrong_type": "This cannot be used here.",
    "not_a_choice": "This is not one of the choices.",
    "duplicate_step_id": 'An earlier step already has the ID "{id}".',
    "malformed_key": "This name may have no dots, and no spaces at its ends.",
    "no_path": "Choose the data.",
    "no_tool": "Choose a tool.",
    "unbound_tool": 'The tool "{tool}" is not ticked in the specialist\'s settings.',
    "tool_not_offered": (
        'The tool "{tool}" is not ticked in the specialist\'s settings, so it will not be offered.'
    ),
    "not_for_answer_type": "This does not apply to this kind of answer. Clear it.",
    "extract_needs_regex": "This needs a pattern to find.",
    "both_options": "List the options here or take them from data, not both.",
    "both_values": "Compare with a value or with other data, not both.",
    "offset_needs_value_from": "Days can be added only to other data.",
    "needs_list": "“Is one of” needs a list.",
    "needs_pattern": "“Fits the pattern” needs text.",
    "bad_placeholder": "Only the name of data may stand in braces: {placeholder}.",
    "untranslated": "Not yet translated into {languages}.",
    "guidance_off": "Guidance is not used until “Use guidance” is on in the specialist's settings.",
}


def worded(errors: Iterable[Problem], warnings: Iterable[Problem] = ()) -> list[dict[str, str]]:
    return [
        {"level": level, "path": problem.path, "message": _message(problem)}
        for level, problems in (("error", errors), ("warning", warnings))
        for problem in problems
    ]


def _message(problem: Problem) -> str:
    wording = WORDING.get(problem.code)
    return wording.format_map(problem.params) if wording else problem.message
