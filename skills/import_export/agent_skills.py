"""Agent Skills (https://agentskills.io/specification): a SKILL.md in a folder for each skill."""

import json
import re
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from skills.import_export.bundle import Entry, entry_of, errors_at, place
from skills.import_export.labels import slug_of
from skills.import_export.shapes import folded
from skills.import_export.skill_set import File, PortableSkill, SkillSet, left_out
from skills.import_export.yaml_reading import as_text, parse_yaml
from skills.import_export.yaml_writing import Quoted, to_yaml
from skills.services import limits
from skills.services.errors import Invalid, Problem
from skills.services.validation.cleaning import parse_json, to_json
from skills.services.validation.parsing import parse

FILE_NAME = "SKILL.md"
_DESCRIPTION_CHARS = 1_024
# Under `metadata`: each of the trigger's lists, and our bundle's entry with the rest, as JSON.
_LISTS = ("topics", "keywords", "intents", "examples", "counter_examples")
_OURS = "skillengine"

_FRONT_MATTER = re.compile(r"(\s*---[ \t]*\n(?:.*?\n)??)---[ \t]*(?:\n|\Z)(.*)", re.DOTALL)
_KEY_AND_HARD_SPACE = re.compile(r"^([\w-]+:)\xa0", re.MULTILINE)  # as pasted from a web page
_DESCRIPTION = re.compile(r"^description:[ \t]+(\S.*(?:\n+[ \t]+\S.*)*)", re.MULTILINE)
_YAML_STRING = re.compile(
    r"""[|>][-+0-9]*(\s.*)?|("([^"\\]|\\.)*+"|'([^']|'')*+')\s*(#.*)?""", re.DOTALL
)


def has_front_matter(text: str) -> bool:
    return bool(_FRONT_MATTER.match(_unix(text)))


def read_agent_skill(text: str, file_name: str) -> SkillSet:
    front, body = _split(text, file_name)
    name = _string(front, "name", file_name) or PurePosixPath(file_name).parent.name
    if not name:
        raise Invalid.at(place(file_name, "name"), "This is required.")
    description = _string(front, "description", file_name)
    metadata = front.pop("metadata", None) or {}
    if not isinstance(metadata, dict):
        raise Invalid.at(place(file_name, "metadata"), "This must be an object.")
    trigger = _take_lists(metadata, file_name)
    if _OURS in metadata:
        entry = _entry(metadata.pop(_OURS), file_name)
        definition = _restored(entry.definition, trigger, description, body)
        ours = re.fullmatch(rf"{_name(entry.slug)}|{_name(entry.slug, 0)[:-1]}[0-9]+", name)
        slug = entry.slug if ours else slug_of(name)
        skill = PortableSkill(slug, definition, entry.enabled, file_name, language=entry.language)
    else:
        # It says when to use the skill, and not what a customer writes, so it is no example.
        trigger["description"] = description
        definition = {"name": name, "trigger": trigger, "instructions": body}
        skill = PortableSkill(slug_of(name), definition, source=file_name)
    if answer := _string(metadata, "answer", file_name):
        definition["answer"] = answer
    if len(body) > (most := limits.INSTRUCTIONS_CHARS):
        reason = f"this skill has {len(body):,} characters, where the limit is {most:,}"
        return left_out(place(file_name, "instructions"), reason)
    skill_set = SkillSet([skill])
    for key in [*front, *(f"metadata.{key}" for key in metadata)]:
        skill_set.warnings.append(
            Problem(place(file_name, key), "Left out: a skill has no such field.")
        )
    return skill_set


def write_agent_skills(skill_set: SkillSet) -> list[File]:
    files, taken = [], {skill.slug for skill in skill_set.skills}
    for skill in skill_set.skills:
        if skill.definition.get("steps"):
            skill_set.warnings.append(
                Problem(skill.slug, "Left out: Agent Skills cannot hold a flow.")
            )
            continue
        name, number = _name(skill.slug), 1
        while name != skill.slug and name in taken:
            name = _name(skill.slug, number := number + 1)
        taken.add(name)
        files.append(File(f"{name}/{FILE_NAME}", _skill_text(skill, name).encode()))
    return files


def _name(slug: str, number: int | None = None) -> str:
    """Names have no underscores, so a number tells `a_b` from `a-b`."""
    name = slug.replace("_", "-")
    return name if number is None else f"{name[: limits.SLUG_CHARS - 6].rstrip('-')}-{number}"


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _body(instructions: object) -> str:
    return _unix(str(instructions)).strip()


def _summary(definition: dict[str, Any]) -> str:
    """The description, which the specification requires and limits."""
    trigger = definition.get("trigger", {})
    choices = trigger.get("description"), definition.get("description"), definition.get("name")
    texts = (choice.strip() for choice in choices if isinstance(choice, str))
    return next(filter(None, texts), "A skill")[:_DESCRIPTION_CHARS].strip()


def _skill_text(skill: PortableSkill, name: str) -> str:
    rest, description = dict(skill.definition), _summary(skill.definition)
    body = _body(rest.get("instructions", ""))
    if body and body == rest["instructions"]:
        del rest["instructions"]
    metadata = {}
    if "trigger" in rest:
        trigger = rest["trigger"] = dict(rest["trigger"])
        metadata = {key: trigger.pop(key) for key in _LISTS if trigger.get(key)}
    metadata[_OURS] = entry_of(replace(skill, definition=rest))
    # The reference parser ends the front matter at any "---", even one inside a value.
    strings = {key: to_json(value).replace("---", r"--\u002d") for key, value in metadata.items()}
    shown = Quoted(description) if "---" in description else description
    front = to_yaml({"name": name, "description": shown, "metadata": strings})
    return "---\n" + front.replace("---", r"--\x2d") + f"---\n\n{body}\n"


def _split(text: str, file_name: str) -> tuple[dict[str, Any], str]:
    parts = _FRONT_MATTER.match(_unix(text))
    head = _KEY_AND_HARD_SPACE.sub(r"\1 ", parts[1]) if parts else ""
    documents = parse_yaml(_DESCRIPTION.sub(_quoted, head), file_name)
    if not parts or len(documents) != 1 or not isinstance(documents[0], dict):
        message = 'This must start with a name and a description between two lines of "---".'
        raise Invalid.at(f"{file_name}, line 1", message)
    front = as_text(documents[0])
    for key in ("name", "description", "metadata"):
        if key not in front and key.title() in front:
            front[key] = front.pop(key.title())
    return front, _body(parts[2])


def _quoted(description: re.Match[str]) -> str:
    """People write colons and # in a description, and mean them as text."""
    if _YAML_STRING.fullmatch(description[1]):
        return description[0]
    lines = description[1].split("\n")
    text = json.dumps(" ".join(filter(None, map(str.strip, lines))), ensure_ascii=False)
    return f"description: {text}" + "\n" * (len(lines) - 1)


def _string(front: dict[str, Any], key: str, file_name: str) -> str:
    value = front.pop(key, None) or ""
    if not isinstance(value, str):
        raise Invalid.at(place(file_name, key), "This must be a string.")
    return value.strip()


def _take_lists(metadata: dict[str, Any], file_name: str) -> dict[str, Any]:
    """Each is a JSON list as we write it, or items on lines, or terms between commas."""
    known, trigger = {folded(key): key for key in _LISTS}, {}
    for written in list(metadata):
        key = known.get(folded(written))
        if key is None or key in trigger:
            continue
        items = metadata.pop(written)
        if isinstance(items, str) and items.lstrip().startswith("["):
            with errors_at(file_name, "metadata", written):
                items = parse_json(items)
        elif isinstance(items, str):
            separator = r"\n" if key.endswith("examples") else r"[\n,،，、]"
            items = [item.strip() for item in re.split(separator, items) if item.strip()]
        if items:
            trigger[key] = items
    return trigger


def _entry(text: object, file_name: str) -> Entry:
    with errors_at(file_name, "metadata", _OURS):
        entry = parse(Entry, parse_json(str(text)))
        if not isinstance(entry.definition.get("trigger", {}), dict):
            raise Invalid.at("definition.trigger", "This must be an object.")
    return entry


def _restored(
    rest: dict[str, Any], trigger: dict[str, Any], description: str, body: str
) -> dict[str, Any]:
    """The exported definition, with whatever has since been edited in the file."""
    definition = dict(rest)
    if description != _summary(rest):
        trigger = trigger | {"description": description}
    if trigger:
        definition["trigger"] = rest.get("trigger", {}) | trigger
    if body != _body(rest.get("instructions", "")):
        definition["instructions"] = body
    return definition
