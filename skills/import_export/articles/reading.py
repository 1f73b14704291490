"""Reads the files of an import of articles, each by the ending of its name."""

import re
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath

from skills.import_export.archive import NESTED_ZIPS, SizeBudget, unzipped
from skills.import_export.articles.apart import read_html, read_pdf
from skills.import_export.articles.document import Document, file_key, with_distinct_keys
from skills.import_export.articles.markdown import read_markdown, read_text
from skills.import_export.articles.table import read_table
from skills.import_export.examples import MOST_PROBLEMS, capped
from skills.import_export.skill_set import File, PortableArticle, SkillSet
from skills.services import limits
from skills.services.errors import Invalid, Problem, TooLarge
from skills.services.validation.cleaning import clean_text

_DOCUMENTS: dict[str, Callable[[File, list[Problem]], Document]] = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), read_markdown),
    **dict.fromkeys((".txt", ".text"), read_text),
    **dict.fromkeys((".html", ".htm", ".xhtml"), read_html),
    ".pdf": read_pdf,
}
_TABLES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm")
ENDINGS = (*_DOCUMENTS, *_TABLES, ".zip")

_KINDS = "Articles are read from Markdown, text, HTML, PDF, CSV, TSV and xlsx, or a zip of these."
_ADVICE = {
    "": "The ending of a file's name, such as .md, tells its type.",
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf", ".pages"), "Save it as HTML or PDF."),
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as xlsx or CSV."),
    **dict.fromkeys((".json", ".yaml", ".yml"), "An export is imported together with skills."),
}
_EMPTY = "empty"
_SAVED_PAGE_PARTS = "_files"  # how a browser names the folder beside a page that it saves


def read_articles(files: Iterable[File]) -> SkillSet:
    """All that the files hold, or `Invalid` or `TooLarge`."""
    deadline = time.monotonic() + limits.IMPORT_READING_SECONDS
    articles: list[PortableArticle] = []
    warnings: list[Problem] = []
    errors: list[Problem] = []
    empty: list[Problem] = []
    for file, path in _unpacked(files, warnings):
        if time.monotonic() > deadline:
            most = f"{limits.IMPORT_READING_SECONDS // 60} minutes"
            raise TooLarge(f"Reading these files takes more than {most}. Import fewer at once.")
        try:
            articles += _read(file, path, warnings)
        except Invalid as invalid:
            # A help centre's zip has pages with no text, and they are no reason to stop.
            is_spare = path != file.name and invalid.problems[0].code == _EMPTY
            (empty if is_spare else errors).extend(invalid.problems)
        _require_room(len(articles), file.name)
        if len(errors) >= MOST_PROBLEMS:
            break
    if errors or (empty and not articles):
        raise Invalid((errors or empty)[:MOST_PROBLEMS])
    warnings += [Problem(each.path, f"Left out. {each.message}") for each in empty]
    articles = with_distinct_keys(_without_copies(articles, warnings))
    return SkillSet(articles=articles, warnings=capped(warnings))


def _unpacked(files: Iterable[File], warnings: list[Problem]) -> list[tuple[File, str]]:
    """Each file to read, with its path inside its zip."""
    budget, unpacked = SizeBudget(), []
    for upload in files:
        file = replace(upload, name=clean_text(upload.name))
        budget.take(file.name, len(file.data))
        if _ending(file.name) not in ENDINGS:
            raise Invalid.at(file.name, f"This type of file cannot be imported. {_advice(file)}")
        if _ending(file.name) != ".zip" or not file.data.strip():
            unpacked.append((file, file.name))
        elif members := list(_members(file, budget, warnings, 1)):
            _require_room(len(members), file.name)
            unpacked += [(each, each.name.removeprefix(f"{file.name}/")) for each in members]
        else:
            raise Invalid(
                [Problem(file.name, f"This zip has no articles. {_KINDS}"), *warnings[:20]]
            )
    return unpacked


def _members(file: File, budget: SizeBudget, warnings: list[Problem], depth: int) -> Iterator[File]:
    members = unzipped(file, budget)
    pages = (PurePosixPath(each.name) for each in members if _ending(each.name).startswith(".htm"))
    parts = {page.with_name(page.stem + _SAVED_PAGE_PARTS) for page in pages}
    for member in members:
        ending = _ending(member.name)
        if parts.intersection(PurePosixPath(member.name).parents):
            continue
        if ending not in ENDINGS:
            message = f"Left out: this type of file is not read. {_ADVICE.get(ending, '')}"
            warnings.append(Problem(member.name, message.strip()))
        elif ending != ".zip":
            yield member
        elif depth < NESTED_ZIPS:
            yield from _members(member, budget, warnings, depth + 1)
        else:
            warnings.append(Problem(member.name, "Left out: this zip is inside too many others."))


def _read(file: File, path: str, warnings: list[Problem]) -> list[PortableArticle]:
    if not file.data.strip():
        raise Invalid([Problem(file.name, "This file is empty.", _EMPTY)])
    if _ending(path) in _TABLES:
        return read_table(file, warnings)
    path = unicodedata.normalize("NFC", path)  # macOS spells a name's accents apart
    document = _DOCUMENTS[_ending(path)](file, warnings)
    if not document.text:
        has = "nothing but its title" if document.title else "no text"
        message = f"This file has {has}, so the article would be empty."
        raise Invalid([Problem(file.name, message, _EMPTY)])
    document.title = document.title or _title_of(PurePosixPath(path))
    warnings += [Problem(file.name, message) for message in document.warnings]
    return [PortableArticle(file_key(path), document.spec(file.name), file.name)]


def _title_of(path: PurePosixPath) -> str:
    is_folders = path.stem.lower() in ("index", "readme") and path.parent.name
    words = re.sub(r"[-_\s]+", " ", path.parent.name if is_folders else path.stem).strip()
    return words[:1].upper() + words[1:] or path.name


def _without_copies(
    articles: list[PortableArticle], warnings: list[Problem]
) -> list[PortableArticle]:
    distinct: dict[tuple[str, str], PortableArticle] = {}
    firsts: dict[str, PortableArticle] = {}
    for article in articles:
        if (first := firsts.setdefault(article.key, article)) is not article:
            is_copy = (article.key, article.spec.text) in distinct
            outcome = "so it was skipped" if is_copy else "with another text. Both were imported"
            warnings.append(Problem(article.source, f"This repeats {first.source}, {outcome}."))
        distinct.setdefault((article.key, article.spec.text), article)
    return list(distinct.values())


def _require_room(count: int, name: str) -> None:
    if count > limits.ARTICLES:
        raise TooLarge(f"{name}: This is more than the limit of {limits.ARTICLES:,} articles.")


def _advice(file: File) -> str:
    return f"{_KINDS} {_ADVICE.get(_ending(file.name), '')}".strip()


def _ending(name: str) -> str:
    return PurePosixPath(name).suffix.lower()
