"""JSON and YAML files: tells whose format a document is in, and hands it over."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from skills.import_export.bundle import Bundle, Entry, place, placed, read_bundle, read_entry
from skills.import_export.camel_case import looks_like_skill, read_camel_case
from skills.import_export.rasa import read_rasa
from skills.import_export.skill_set import SkillSet
from skills.import_export.yaml_reading import as_text, parse_yaml, typed
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem
from skills.services.saved_tests.spec import NamedScript
from skills.services.validation.cleaning import clean, parse_json

_ENVELOPES = ("skills", "data", "items", "results")  # where an API's answer keeps its list


# The bundle's models with their definitions spelt out, for typing YAML's scalars.
class _Entry(Entry):
    definition: Definition  # type: ignore[assignment]


class _Bundle(Bundle):
    skills: list[_Entry]  # type: ignore[assignment]
    tests: list[NamedScript] = []  # type: ignore[assignment]


def read_json(text: str, file_name: str) -> list[SkillSet]:
    """Nothing, if the document is not about skills."""
    try:
        document = parse_json(text)
        json.loads(text, object_pairs_hook=_refuse_repeats)
    except Invalid as invalid:
        raise placed(invalid, file_name) from None
    return list(_read(document, file_name))


def read_yaml(text: str, file_name: str) -> list[SkillSet]:
    """Nothing, if no document is about skills."""
    documents, parcels = parse_yaml(text, file_name), []
    for number, document in enumerate(documents, 1):
        name = f"{file_name}, document {number}" if len(documents) > 1 else file_name
        found = list(_read(document, name))
        if not found and len(documents) > 1:
            found = [SkillSet(warnings=[Problem(name, "Left out: this holds no skills.")])]
        parcels += found
    return parcels


def _refuse_repeats(pairs: list[tuple[str, Any]]) -> None:
    if len(dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise Invalid.at("", f'The key "{clean(key[:100])}" is given twice in one object.')


def _read(document: Any, file_name: str, *path: str | int) -> Iterator[SkillSet]:
    if isinstance(document, list):
        if any(map(_is_skill, document)):
            for index, item in enumerate(document):
                yield _read_skill(item, file_name, *path, index)
    elif not isinstance(document, dict):
        return
    elif "nlu" in document:
        yield read_rasa(as_text(document), file_name)
    elif _is_bundle(document):
        yield read_bundle(_typed(document, _Bundle, file_name), file_name)
    elif _is_skill(document):
        yield _read_skill(document, file_name, *path)
    else:
        yield from _read_envelope(document, file_name, *path)


def _read_envelope(
    document: dict[str, Any], file_name: str, *path: str | int
) -> Iterator[SkillSet]:
    for envelope in _ENVELOPES:
        if parcels := list(_read(document.get(envelope), file_name, *path, envelope)):
            yield from parcels
            others = (place(file_name, *path, key) for key in document if key != envelope)
            yield SkillSet(
                warnings=[Problem(at, "Left out: this holds no skills.") for at in others]
            )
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
    try:
        return clean(typed(document, model))
    except Invalid as invalid:
        raise placed(invalid, file_name, *path) from None
