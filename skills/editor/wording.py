"""The checks speak to API users, in the names of fields. This says the same in the form's words."""

import re
from collections.abc import Iterable

from skills.services.errors import Problem
from skills.services.text.language import LANGUAGE_NAMES

_GAP = "This has no translation in: "
_PLAINER = {
    r"Unknown key\..*": "This does not belong here. Remove it.",
    r"This must be (an object|a list|a string.*|true or false)\.": "This cannot be used here.",
    r"This must be one of '.*": "This is not one of the choices.",
    r'An earlier step already has the id (".*")\.': r"An earlier step already has the ID \1.",
    r"A key may have no dots.*": "This name may have no dots, and no spaces at its ends.",
    r'The tool "" is not bound.*': "Choose a tool.",
    r'The tool (".*") is not bound to this specialist(.*)': (
        r"The tool \1 is not ticked in the specialist's settings\2"
    ),
    r"This applies only to the type .*": "This does not apply to this kind of answer. Clear it.",
    r"This needs a regex.*": "This needs a pattern to find.",
    r"Give options or options_from.*": "List the options here or take them from data, not both.",
    r"Give a value or value_from.*": "Compare with a value or with other data, not both.",
    r"This shifts the date that value_from.*": "Days can be added only to other data.",
    r'The operator "in" needs.*': "“Is one of” needs a list.",
    r'The operator "matches" needs.*': "“Fits the pattern” needs text.",
    r"Only a path may stand between braces(.*)": r"Only the name of data may stand in braces\1",
    r".*prompt_assembler_enabled is off\.": (
        "Guidance is not used until “Use guidance” is on in the specialist's settings."
    ),
}


def worded(errors: Iterable[Problem], warnings: Iterable[Problem] = ()) -> list[dict[str, str]]:
    return [
        {"level": level, "path": problem.path, "message": _plain(problem.message)}
        for level, problems in (("error", errors), ("warning", warnings))
        for problem in problems
    ]


def _plain(message: str) -> str:
    if message.startswith(_GAP):
        tags = message.removeprefix(_GAP).removesuffix(".").split(", ")
        return f"Not yet translated into {', '.join(LANGUAGE_NAMES.get(t, t) for t in tags)}."
    for pattern, plainer in _PLAINER.items():
        if match := re.fullmatch(pattern, message, re.DOTALL):
            return match.expand(plainer)
    return message
