"""Reads the files of an import: tells each file's format, and merges what they hold."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath

from skills.import_export import agent_skills
from skills.import_export.archive import NESTED_ZIPS, SizeBudget, is_workbook, unzipped
from skills.import_export.decoding import decode, decode_csv
from skills.import_export.documents import read_json, read_yaml
from skills.import_export.formats import READERS
from skills.import_export.known_skills import KnownSkills, aimed_at
from skills.import_export.rasa import held_out_folders
from skills.import_export.rasa_responses import with_answers
from skills.import_export.skill_set import (
    File,
    PortableArticle,
    PortableSkill,
    PortableTest,
    Setup,
    SkillSet,
    examples_in,
    left_out,
)
from skills.import_export.table import read_table
from skills.import_export.varying import within_limit
from skills.services import limits
from skills.services.errors import Invalid, Problem, TooLarge
from skills.services.validation.cleaning import clean_text

_ZIPS = (".zip", ".skill")
_YAML_START = re.compile(r"^(skills|slug|nlu):", re.MULTILINE)
_NO_SKILLS = (
    "No skills were found. Import reads a bundle or skills in JSON or YAML, SKILL.md, Rasa's "
    "nlu.yml, examples in CSV, TSV, xlsx or JSON Lines, and a zip of any of these."
)


def read(files: Iterable[File]) -> SkillSet:
    """All that the files hold, or `Invalid` or `TooLarge`."""
    budget, given = SizeBudget(), []
    for file in files:
        given.append(replace(file, name=clean_text(file.name)))
        budget.take(given[-1].name, len(file.data))
    skill_sets = with_answers(list(_read_all(given, budget, depth=0)))
    warnings = [warning for skill_set in skill_sets for warning in skill_set.warnings]
    skills = [skill for skill_set in skill_sets for skill in skill_set.skills]
    if len({skill.slug for skill in skills}) > (most := limits.IMPORT_SKILLS):
        raise TooLarge(f"This import has more than the limit of {most:,} skills.")
    whole = {skill.slug: skill.definition for skill in skills if not skill.only_adds}
    known = KnownSkills((slug, definition.get("name")) for slug, definition in whole.items())
    skills = merged(aimed_at(known, whole, skills, warnings), warnings)
    tests = _distinct(test for skill_set in skill_sets for test in skill_set.tests)
    articles = _distinct_articles(each for skill_set in skill_sets for each in skill_set.articles)
    setup = _only_setup(skill_sets, warnings)
    if warnings and not (skills or tests or articles or setup):
        where = given[0].name if len(given) == 1 else ""
        others = [warning for warning in warnings if warning.path != where]
        raise Invalid([Problem(where, _NO_SKILLS), *others[:20]])
    skill_order = [slug for skill_set in skill_sets for slug in skill_set.skill_order]
    article_order = [key for skill_set in skill_sets for key in skill_set.article_order]
    return SkillSet(skills, warnings, tests, articles, setup, skill_order, article_order)


def _only_setup(skill_sets: list[SkillSet], warnings: list[Problem]) -> Setup | None:
    setups = [skill_set.setup for skill_set in skill_sets if skill_set.setup]
    for other in setups:
        if other != setups[0]:
            message = f"Left out: these settings and tools, and the others in {setups[0].source}."
            warnings.append(Problem(other.source, f"{message} To take either, import it alone."))
            return None
    return setups[0] if setups else None


def _read_all(files: list[File], budget: SizeBudget, depth: int) -> Iterator[SkillSet]:
    paths = [PurePosixPath(file.name) for file in files]
    skill_folders = {path.parent for path in paths if _is_skill_file(path) and path.parent.name}
    held_out = held_out_folders(paths)
    alone = len(files) == 1 and not depth
    for file, path in zip(files, paths, strict=True):
        if not _is_skill_file(path) and skill_folders.intersection(path.parents):
            yield left_out(file.name, "a skill's scripts and other files cannot be kept")
        elif held_out.intersection(path.parents):
            yield left_out(file.name, "a Rasa project's tests are not examples")
        elif alone and is_workbook(file):
            yield read_table(file)
        elif path.suffix.lower() not in _ZIPS and not (alone and _is_unnamed_zip(file)):
            yield from _read_one(file, alone) or [left_out(file.name)]
        elif depth >= NESTED_ZIPS:
            yield left_out(file.name, "this zip is inside too many others")
        elif members := unzipped(file, budget):
            yield from _read_all(members, budget, depth + 1)
        else:
            yield left_out(file.name, "this zip is empty")


def _read_one(file: File, alone: bool) -> list[SkillSet]:
    path = PurePosixPath(file.name)
    suffix = path.suffix.lower()
    if suffix in READERS:
        return READERS[suffix](file)
    if _is_skill_file(path) or (alone and suffix == ".md"):
        return [agent_skills.read_agent_skill(decode(file), file.name)]
    # Among others, a file of another name is a README or the like.
    return _read_by_content(file) if alone else []


def _read_by_content(file: File) -> list[SkillSet]:
    if PurePosixPath(file.name).suffix.lower() in (".xls", ".ods"):
        raise Invalid.at(file.name, "Save this spreadsheet as xlsx or CSV.")
    text = decode_csv(file, [])
    if text.lstrip().startswith(("{", "[")):
        return read_json(file)
    if agent_skills.has_front_matter(text):
        return [agent_skills.read_agent_skill(decode(file), file.name)]
    if _YAML_START.search(text):
        return read_yaml(file)
    return [read_table(file)]


def _is_unnamed_zip(file: File) -> bool:
    return file.data.startswith(b"PK\3\4") and not file.name.lower().endswith((".xlsx", ".ods"))


def _is_skill_file(path: PurePosixPath) -> bool:
    return path.name.lower() == agent_skills.FILE_NAME.lower()


def _distinct(tests: Iterable[PortableTest]) -> list[PortableTest]:
    by_name: dict[str, PortableTest] = {}
    for test in tests:
        if (first := by_name.setdefault(test.name, test)) is not test:
            raise Invalid.at(test.source, f'The test "{test.name}" is also in {first.source}.')
    return list(by_name.values())


def _distinct_articles(articles: Iterable[PortableArticle]) -> list[PortableArticle]:
    by_key: dict[str, PortableArticle] = {}
    for article in articles:
        if (first := by_key.setdefault(article.key, article)) is not article:
            raise Invalid.at(article.source, f'The key "{article.key}" is also in {first.source}.')
    return list(by_key.values())


def merged(skills: Iterable[PortableSkill], warnings: list[Problem]) -> list[PortableSkill]:
    by_slug: dict[str, list[PortableSkill]] = {}
    for skill in skills:
        by_slug.setdefault(skill.slug, []).append(skill)
    return [same[0] if len(same) == 1 else _joined(same, warnings) for same in by_slug.values()]


def _joined(same: list[PortableSkill], warnings: list[Problem]) -> PortableSkill:
    """One skill's definition, if there is one, with the examples that other files add."""
    first, *others = sorted(same, key=lambda skill: skill.only_adds)
    definition = dict(first.definition)
    for other in others:
        if not other.only_adds:
            message = f'The skill "{first.slug}" is also defined in {first.source}.'
            raise Invalid.at(other.source, message)
        for key, what in (("instructions", "other instructions"), ("answer", "another answer")):
            if theirs := other.definition.get(key):
                ours = definition[key] = definition.get(key) or theirs
                if theirs not in (ours.values() if isinstance(ours, dict) else [ours]):
                    message = f'The skill "{first.slug}" has {what} in {first.source}.'
                    raise Invalid.at(other.source, message)
    lists = [examples_in(skill.definition, skill.source) for skill in (first, *others)]
    own = dict.fromkeys([] if first.only_adds else lists[0])
    added = [text for text in dict.fromkeys(chain.from_iterable(lists)) if text not in own]
    examples = within_limit(list(own), added, first.slug, first.source, warnings)
    definition["trigger"] = definition.get("trigger", {}) | {"examples": examples}
    return replace(first, definition=definition)
