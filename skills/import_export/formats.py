"""Where file formats are registered. The commands, the API and the admin all look them up here."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from skills.import_export import agent_skills, documents, table
from skills.import_export.shapes import ordered
from skills.import_export.skill_set import File, SkillSet
from skills.services.definition import Definition
from skills.services.errors import Invalid, Problem
from skills.services.saved_tests.spec import Script


@dataclass(frozen=True)
class Export:
    write: Callable[[SkillSet], list[File]]  # it adds what it leaves out to the set's warnings
    title: str  # the admin shows the title and the help
    help: str
    endings: tuple[str, ...] = ()  # of the paths for which `export_skills` chooses it
    media_type: str = "application/zip"
    folder_files: tuple[str, ...] = ()  # if it writes a folder, the globs that match its files
    has_articles: bool = True


# By the ending of a file's name. A reader returns no set if the file is not about skills.
READERS: dict[str, Callable[[File], list[SkillSet]]] = {
    ".json": documents.read_json,
    **dict.fromkeys((".yaml", ".yml"), documents.read_yaml),
    **dict.fromkeys(table.ENDINGS, lambda file: [table.read_table(file)]),
}
EXPORTS = {
    "json": Export(
        documents.write_json,
        "Everything, in one file",
        "Skills, tests, articles, settings and tools, without secrets. For a backup or a copy.",
        (".json",),
        "application/json",
    ),
    "yaml": Export(
        documents.write_yaml,
        "Everything, easier to read",
        "The same, laid out for a text editor.",
        (".yaml", ".yml"),
        "application/yaml",
    ),
    "folder": Export(
        documents.write_folder,
        "A file for each skill and article",
        "For git, where each change then shows clearly.",
        (".zip",),
        folder_files=("*.yaml", "articles/*.yaml"),
    ),
    "agent-skills": Export(
        agent_skills.write_agent_skills,
        "Agent Skills",
        "Guidance as SKILL.md files. Flows, articles and settings are left out.",
        folder_files=("*/SKILL.md",),
        has_articles=False,
    ),
    "csv": Export(
        table.write_table,
        "Examples, as a spreadsheet",
        "Examples and their skills. Not a full backup.",
        (".csv",),
        "text/csv",
        has_articles=False,
    ),
}


def write(skill_set: SkillSet, format: str) -> list[File]:
    """Equal skills give equal bytes."""
    if format not in EXPORTS:
        raise Invalid.at("format", f"This must be one of {', '.join(EXPORTS)}.")
    for skill, called in skill_set.calls_outside():
        message = f'This flow calls "{called}", which is not in the export.'
        skill_set.warnings.append(Problem(skill.slug, message))
    skills = [
        replace(skill, definition=ordered(skill.definition, Definition))
        for skill in sorted(skill_set.skills, key=lambda skill: skill.slug)
    ]
    tests = [
        replace(test, script=ordered(test.script, Script))
        for test in sorted(skill_set.tests, key=lambda test: test.name)
    ]
    if skill_set.articles and not EXPORTS[format].has_articles:
        skill_set.warnings.append(Problem("", "Left out: this format cannot hold articles."))
    articles = sorted(skill_set.articles, key=lambda article: article.key)
    return EXPORTS[format].write(replace(skill_set, skills=skills, tests=tests, articles=articles))
