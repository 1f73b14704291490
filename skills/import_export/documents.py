"""JSON and YAML files. Reading tells a bundle from Rasa's or camelCase documents by content."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from django.utils.text import slugify

from skills.import_export.bundle import (
    FORMAT,
    Bundle,
    Entry,
    bundle_of,
    entry_of,
    errors_at,
    place,
    read_bundle,
    read_entry,
)
from skills.import_export.camel_case import looks_like_skill, read_camel_case
from skills.import_export.decoding import decode, most_values_in
from skills.import_export.examples import gather
from skills.import_export.json_lines import is_list_of_rows, listed_examples
from skills.import_export.rasa import has_responses_or_rules, read_rasa
from skills.import_export.skill_set import File, PortableSkill, SkillSet, left_out
from skills.import_export.yaml_reading import as_text, parse_yaml, typed
from skills.import_export.yaml_writing import to_yaml
from skills.services import limits
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem
from skills.services.saved_tests.spec import NamedScript
from skills.services.settings import SpecialistSettings
from skills.services.validation.cleaning import clean, parse_json
from skills.services.validation.digests import digest

_ENVELOPES = ("skills", "data", "items", "results")  # where an API's answer keeps its list


# The bundle's models with their definitions spelt out, for typing YAML's scalars.
class _Entry(Entry):
    definition: Definition  # type: ignore[assignment]


class _Bundle(Bundle):
    settings: SpecialistSettings  # type: ignore[assignment]
    skills: list[_Entry]  # type: ignore[assignment]
    tests: list[NamedScript] = []  # type: ignore[assignment]


def read_json(file: File) -> list[SkillSet]:
    text = decode(file)
    with errors_at(file.name):
        document = parse_json(text, most_values=most_values_in(text))
        json.loads(text, object_pairs_hook=_refuse_repeats)
    return list(_read(document, file.name))


def read_yaml(file: File) -> list[SkillSet]:
    documents, skill_sets = parse_yaml(decode(file), file.name), []
    if len(documents) == 1:
        return list(_read(documents[0], file.name))
    for number, document in enumerate(documents, 1):
        name = f"{file.name}, document {number}"
        skill_sets += list(_read(document, name)) or [left_out(name)]
    return skill_sets


def write_json(skill_set: SkillSet) -> list[File]:
    text = json.dumps(bundle_of(skill_set), ensure_ascii=False, indent=2)
    return [File("skills.json", f"{text}\n".encode())]


def write_yaml(skill_set: SkillSet) -> list[File]:
    return [File("skills.yaml", to_yaml(bundle_of(skill_set)).encode())]


def write_folder(skill_set: SkillSet) -> list[File]:
    texts = {
        skill.slug: _dependencies(skill) + to_yaml({"format": FORMAT} | entry_of(skill))
        for skill in skill_set.skills
    }
    if skill_set.setup:
        rest = replace(skill_set, skills=[], tests=[], articles=[])
        texts["specialist.settings"] = to_yaml(bundle_of(rest))
    if skill_set.tests:
        tests = bundle_of(SkillSet(tests=skill_set.tests))
        texts["saved.tests"] = to_yaml(tests)  # no slug has a dot
    for article in skill_set.articles:
        words = slugify(article.spec.title)[: limits.SLUG_CHARS] or "article"
        name = f"{words}-{digest(article.key)[:12]}"
        texts[f"articles/{name}"] = to_yaml(bundle_of(SkillSet(articles=[article])))
    return [File(f"{name}.yaml", text.encode()) for name, text in texts.items()]


def _dependencies(skill: PortableSkill) -> str:
    """A comment for whoever copies this file alone. A draft's slugs may hold line breaks."""
    called = ", ".join(map(json.dumps, skill.called_flows))
    return f"# This flow needs the flows that it calls: {called}.\n" if called else ""


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Invalid.at("", f'The key "{clean(key[:100])}" is given twice in one object.')


def _read(document: Any, file_name: str, *path: str | int) -> Iterator[SkillSet]:
    if isinstance(document, list):
        if any(map(_is_skill, document)):
            for index, item in enumerate(document):
                yield _read_skill(item, file_name, *path, index)
        elif is_list_of_rows(document):
            warnings: list[Problem] = []
            yield gather(listed_examples(document, place(file_name, *path), warnings), warnings)
    elif not isinstance(document, dict):
        return
    elif "nlu" in document:
        yield read_rasa(as_text(document), file_name)
    elif _is_bundle(document):
        yield read_bundle(_typed(document, _Bundle, file_name), file_name)
    elif _is_skill(document):
        yield _read_skill(document, file_name, *path)
    elif has_responses_or_rules(document):
        yield read_rasa(as_text(document), file_name)
    else:
        yield from _read_envelope(document, file_name, *path)


def _read_envelope(
    document: dict[str, Any], file_name: str, *path: str | int
) -> Iterator[SkillSet]:
    for envelope in _ENVELOPES:
        if skill_sets := list(_read(document.get(envelope), file_name, *path, envelope)):
            yield from skill_sets
            yield from (left_out(place(file_name, *path, k)) for k in document if k != envelope)
            return


def _is_skill(document: object) -> bool:
    return looks_like_skill(document) or (isinstance(document, dict) and "definition" in document)


def _is_bundle(document: dict[str, Any]) -> bool:
    numbered = str(document.get("format")).isdigit()
    return not _is_skill(document) and (numbered or {"format", "skills"} <= document.keys())


def _read_skill(record: object, file_name: str, *path: str | int) -> SkillSet:
    if not isinstance(record, dict):
        raise Invalid.at(place(file_name, *path), "This must be an object.")
    if "definition" in record or "format" in record:
        return read_entry(_typed(record, _Entry, file_name, *path), file_name, *path)
    return read_camel_case(record, file_name, *path)


def _typed(document: object, model: type, file_name: str, *path: str | int) -> Any:
    with errors_at(file_name, *path):
        return clean(typed(document, model))
