"""Checks of the paths and formats between braces."""

import re

from skills.services.definition import Definition, Text
from skills.services.flow import paths
from skills.services.flow.comparisons import unset_key
from skills.services.flow.filling import questions_behind
from skills.services.flow.formats import FORMATS, is_currency, split_format
from skills.services.flow.placeholders import formatted_placeholders_in, is_path, path_and_format
from skills.services.validation.findings import Findings

_FOR_AGENTS = ".transfer_reason"
_IN_BRACES = re.compile(r"(?<!\{)(\{\{?)([^{}]{1,600})(\}\}?|$)")


def check_placeholders(text: Text, place: str, definition: Definition, findings: Findings) -> None:
    _check_braces(text, place, definition, findings)
    for path, format in _placeholders(text):
        placeholder = _written(path, format)
        if not is_path(path):
            message = f"Only a path may stand between braces: {placeholder}."
            findings.error(place, message, "bad_placeholder", placeholder=placeholder)
        elif format is not None and (fault := _fault_in(format)):
            findings.error(place, f"{placeholder} cannot be filled. {fault}")
        elif unset_key(path, "collected_data", definition):
            findings.warn(place, f"No step sets {placeholder}.")
        elif format is None and not place.endswith(_FOR_AGENTS):
            kinds = {step.input_validation.type for step in questions_behind(path, definition)}
            for kind, sample in (("date", "2026-12-31"), ("time", "19:30")):
                if kinds == {kind}:
                    advice = f"Write {_written(path, kind)} for the customer's own form."
                    findings.warn(place, f"{placeholder} is shown like {sample}. {advice}")


def _check_braces(text: Text, place: str, definition: Definition, findings: Findings) -> None:
    """Of what is meant as a placeholder, and lacks a brace."""
    found = (each for words in text.values() for each in _IN_BRACES.findall(words))
    for opening, inside, closing in dict.fromkeys(found):
        path, format = path_and_format(inside)
        root, *parts = paths.split(path, "collected_data")
        is_data = root != "collected_data" or len(parts) > 1 or path in definition.writers
        if opening + closing != "{{}}" and is_path(path) and (is_data or opening == "{{"):
            written = opening + inside + closing
            findings.warn(place, f"{written} is shown as it is. Write {_written(path, format)}.")


def check_no_placeholders(text: Text, place: str, findings: Findings) -> None:
    for path, format in _placeholders(text)[:1]:
        findings.warn(place, f"{_written(path, format)} is not filled here, but shown as it is.")


def _placeholders(text: Text) -> list[tuple[str, str | None]]:
    found = (each for words in text.values() for each in formatted_placeholders_in(words))
    return list(dict.fromkeys(found))


def _written(path: str, format: str | None) -> str:
    return "{{" + (path if format is None else f"{path}|{format}") + "}}"


def _fault_in(format: str) -> str | None:
    name, argument = split_format(format)
    if "|" in format:
        return "A placeholder may name only one format."
    if name not in FORMATS:
        return f"The formats are {', '.join(FORMATS)}."
    if name == "money":
        return None if is_currency(argument) else "Give a currency's code, as in money:USD."
    if name == "list":
        is_field = not argument or is_path(f"item.{argument}")
        return None if is_field else "Name the field to show of each item, as in list:name."
    return f'Nothing may follow "{name}".' if format != name else None
