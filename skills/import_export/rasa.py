"""The intents and examples of a Rasa project."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

import regex

from skills.import_export.examples import Example, gather, tidy
from skills.import_export.rasa_responses import responses_in, rules_in
from skills.import_export.skill_set import SkillSet
from skills.services.errors import Invalid, Problem

# [Oslo](city), [Oslo](city:osl), [Oslo]{"entity": "city"} and [Oslo][{…}, {…}]
_ENTITY = regex.compile(
    r"""
    \[ ([^\[\]]++) \]
    (?: \( (?: [^()] | \( [^()]*+ \) )++ \)
      | (?&object)
      | \[ \s*+ (?: (?&object) [\s,]*+ )++ \]
    )
    (?(DEFINE) (?<object> \{ (?: "(?:[^"\\]|\\.)*+" | [^{}"\\] )*+ \} ))
    """,
    regex.VERBOSE,
)
_LINE_END = regex.compile(r"\r\n?|\n")
_LONGEST_MARKED = 10_000  # far past an example's limit, for which a longer one is left out


def has_responses_or_rules(document: dict[str, Any]) -> bool:
    """Whether this is a project's domain, responses or rules."""
    return bool(isinstance(document.get("responses"), dict) or rules_in(document))


def held_out_folders(paths: list[PurePosixPath]) -> set[PurePosixPath]:
    """Those of the Rasa projects among these files. What is held out is not to be learned."""
    projects = {path.parent for path in paths if path.name in ("domain.yml", "domain.yaml")}
    projects |= {path.parent.parent for path in paths if path.match("data/nlu.y*ml")}
    return {project / name for project in projects for name in ("tests", "train_test_split")}


def read_rasa(document: dict[str, Any], file_name: str) -> SkillSet:
    items = document.get("nlu") or []
    if not isinstance(items, list):
        raise Invalid.at(f"{file_name}, nlu", "This must be a list of intents.")
    warnings = [
        Problem(f"{file_name}, {key}", f'The section "{key}" was not imported.')
        for key in document
        if key not in ("version", "nlu", "responses")
    ]
    responses = responses_in(document, file_name, warnings)
    skill_set = gather(_examples(items, file_name, warnings), warnings)
    return replace(skill_set, responses=responses, rules=rules_in(document))


def _examples(items: list[Any], file_name: str, warnings: list[Problem]) -> Iterator[Example]:
    for index, item in enumerate(items):
        place = f"{file_name}, nlu.{index}"
        if not isinstance(item, dict):
            raise Invalid.at(place, 'This must be a mapping with "intent" and "examples".')
        if "intent" in item:
            yield from _intent(item, place, warnings)
            continue
        kind = next((key for key in ("regex", "lookup", "synonym") if key in item), None)
        what = f'The {kind} "{item[kind]}"' if kind else "An entry with no intent"
        warnings.append(Problem(place, f"{what} was not imported."))


def _intent(item: dict[str, Any], place: str, warnings: list[Problem]) -> Iterator[Example]:
    label = _text(item["intent"], f"{place}.intent")
    if not label:
        raise Invalid.at(f"{place}.intent", "The intent has no name.")
    examples = item.get("examples") or ""
    others = [key for key in item if key not in ("intent", "examples")]
    if isinstance(examples, str):
        examples = _lines(examples, f"{place}.examples", warnings)
    if not isinstance(examples, list):
        raise Invalid.at(f"{place}.examples", 'This must be lines that begin with "- ", or a list.')
    for index, example in enumerate(examples):
        here = f"{place}.examples.{index}"
        if isinstance(example, dict) and "text" in example:
            others += [key for key in example if key != "text"]
            example = example["text"]
        text = _text(example, here)
        if len(text) <= _LONGEST_MARKED:
            text = tidy(_ENTITY.sub(r"\1", text))
        yield Example(here, text, label)
    if not examples:
        yield Example(place, "", label)
    for key in dict.fromkeys(others):
        warnings.append(Problem(place, f'The "{key}" of the intent "{label}" was not imported.'))


def _lines(block: str, place: str, warnings: list[Problem]) -> list[str]:
    lines = [line for line in map(tidy, _LINE_END.split(block)) if line and line[0] != "#"]
    for index, line in enumerate(lines):
        if not line.startswith("-"):
            message = f'This line lacks its "- ", and was read as an example: {line[:80]}'
            warnings.append(Problem(f"{place}.{index}", message))
    return [line.removeprefix("-") for line in lines]


def _text(value: object, place: str) -> str:
    if value is not None and not isinstance(value, str):
        raise Invalid.at(place, "This must be text. Put it in quotes.")
    return tidy(value or "")
