"""Our own format: a bundle of skills, or one of its entries in a file of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from pydantic import FailFast, Field

from skills.import_export.skill_set import (
    PortableArticle,
    PortableSkill,
    PortableTest,
    Setup,
    SkillSet,
)
from skills.import_export.tools import BundledTool
from skills.services import limits
from skills.services.definition.fields import Language, Slug
from skills.services.errors import Invalid, Problem
from skills.services.knowledge.article import ArticleSpec
from skills.services.saved_tests.spec import read_test
from skills.services.validation.parsing import Strict, parse

FORMAT = 1


class Entry(Strict):
    format: int = FORMAT
    slug: Slug
    enabled: bool | None = None
    language: Language | None = None  # of plain-string texts; else the specialist's default
    definition: dict[str, Any]  # checked on import


class BundledArticle(ArticleSpec):
    key: Annotated[
        str,
        Field(
            min_length=1,
            max_length=limits.ARTICLE_KEY_CHARS,
            description="Any text, by which an import finds the article again.",
        ),
    ]


class TieOrder(Strict):
    """Of two skills or articles that match a message equally well, the earlier here wins."""

    skills: Annotated[list[Slug], Field(max_length=limits.IMPORT_FILES)] = []
    articles: Annotated[list[str], Field(max_length=limits.ARTICLES)] = []


class Bundle(Strict):
    format: int = FORMAT
    settings: dict[str, Any] = {}  # checked on import
    tools: Annotated[list[BundledTool], Field(max_length=limits.IMPORT_TOOLS)] = []
    tie_order: TieOrder = TieOrder()
    skills: Annotated[list[Entry], FailFast()]  # or a bad file has a million problems
    tests: Annotated[list[dict[str, Any]], FailFast()] = []
    articles: Annotated[list[BundledArticle], Field(max_length=limits.ARTICLES)] = []


def place(file_name: str, *path: object) -> str:
    """A file and a path inside it, for messages."""
    inside = ".".join(str(part) for part in path if part != "")
    return f"{file_name}, {inside}" if inside else file_name


@contextmanager
def errors_at(file_name: str, *path: object) -> Iterator[None]:
    """Puts the file, and this path inside it, before the path of each problem raised."""
    try:
        yield
    except Invalid as invalid:
        raise Invalid(
            [Problem(place(file_name, *path, each.path), each.message) for each in invalid.problems]
        ) from None


def read_bundle(document: dict[str, Any], file_name: str) -> SkillSet:
    _check_format(document, file_name)
    with errors_at(file_name):
        bundle = parse(Bundle, document)
    entries = enumerate(bundle.skills)
    return SkillSet(
        [_skill(entry, place(file_name, "skills", index)) for index, entry in entries],
        tests=[_test(test, file_name, index) for index, test in enumerate(bundle.tests)],
        articles=[_article(each, file_name, index) for index, each in enumerate(bundle.articles)],
        setup=_setup(bundle, file_name),
        skill_order=bundle.tie_order.skills,
        article_order=bundle.tie_order.articles,
    )


def read_entry(document: dict[str, Any], file_name: str, *path: object) -> SkillSet:
    _check_format(document, file_name)
    with errors_at(file_name, *path):
        return SkillSet([_skill(parse(Entry, document), place(file_name, *path))])


def bundle_of(skill_set: SkillSet) -> dict[str, Any]:
    setup = skill_set.setup or Setup({}, [])
    order = TieOrder.model_construct(skills=skill_set.skill_order, articles=skill_set.article_order)
    bundle = {
        "format": FORMAT,
        "settings": setup.settings,
        "tools": [tool.model_dump(exclude_defaults=True) for tool in setup.tools],
        "tie_order": order.model_dump(exclude_defaults=True),
        "skills": [entry_of(skill) for skill in skill_set.skills],
        "tests": [{"name": test.name, **test.script} for test in skill_set.tests],
        "articles": [
            {"key": article.key, **article.spec.model_dump(exclude_defaults=True)}
            for article in skill_set.articles
        ],
    }
    return {key: part for key, part in bundle.items() if part or key == "skills"}


def entry_of(skill: PortableSkill) -> dict[str, Any]:
    entry = {"slug": skill.slug, "enabled": skill.enabled, "language": skill.language}
    known = {key: value for key, value in entry.items() if value is not None}
    return known | {"definition": skill.definition}


def _check_format(document: dict[str, Any], file_name: str) -> None:
    """Before the shape is checked, since a later format may have another."""
    found = document.get("format", FORMAT)
    if isinstance(found, int) and found != FORMAT:
        advice = " Upgrade Skill Engine to import it." if found > FORMAT else ""
        raise Invalid.at(
            place(file_name, "format"),
            f"This file is in format {found}, and this version reads format {FORMAT}.{advice}",
        )


def _setup(bundle: Bundle, file_name: str) -> Setup | None:
    names = [tool.name for tool in bundle.tools]
    for index, name in enumerate(names):
        if name in names[:index]:
            raise Invalid.at(place(file_name, "tools", index), f'"{name}" is given twice.')
    return Setup(bundle.settings, bundle.tools, file_name) if bundle.settings or names else None


def _test(document: dict[str, Any], file_name: str, index: int) -> PortableTest:
    with errors_at(file_name, "tests", index):
        test = read_test(document)
    return PortableTest(test.name, test.written(), place(file_name, "tests", index))


def _article(entry: BundledArticle, file_name: str, index: int) -> PortableArticle:
    spec = ArticleSpec.model_construct(**entry.model_dump(exclude={"key"}))
    return PortableArticle(entry.key, spec, place(file_name, "articles", index), is_whole=True)


def _skill(entry: Entry, source: str) -> PortableSkill:
    return PortableSkill(
        entry.slug, entry.definition, entry.enabled, source, language=entry.language
    )
