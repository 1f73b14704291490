"""Which stored article each imported one is, and what becomes of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Literal
from uuid import uuid4

from skills.actions.articles import Saved, passage_count, save_articles, spec_of
from skills.import_export.articles.document import FILE_KEY
from skills.import_export.bundle import errors_at
from skills.import_export.skill_set import PortableArticle
from skills.models import Article, Specialist
from skills.roles import Actor
from skills.services.errors import Problem
from skills.services.knowledge.article import ArticleSpec
from skills.services.text.language import base_language
from skills.services.text.normalising import normalise
from skills.services.validation.parsing import parse

_MOST_PAIRS = 10_000  # a sign that so many articles share tells none apart


@dataclass(frozen=True)
class ArticleChange:
    imported: PortableArticle
    before: Article | None
    after: ArticleSpec
    key: str
    passages: int

    @property
    def changed_fields(self) -> list[str]:
        old = dict(spec_of(self.before) if self.before else self.after)
        return [name for name, value in self.after if value != old[name]]

    @property
    def outcome(self) -> Literal["created", "updated", "unchanged"]:
        if self.before is None:
            return "created"
        return "updated" if self.changed_fields else "unchanged"


def plan_articles(
    specialist: Specialist, articles: Sequence[PortableArticle], notes: list[Problem]
) -> list[ArticleChange]:
    if not articles:
        return []
    stored = list(specialist.articles.order_by("created_at", "source_key"))
    matches = _matches(articles, stored)
    taken = {article.source_key for article in stored}
    matched = set(matches.values())
    written_here = {normalise(a.title) for a in stored if a not in matched and not _is_imported(a)}
    changes = []
    for imported in articles:
        before = matches.get(imported.key)
        key = _free_key(imported.key, before, taken)
        after = _merged(imported, before)
        changes.append(ArticleChange(imported, before, after, key, passage_count(after)))
        if before and not imported.is_whole and _might_be_another(imported, before):
            message = f'This was taken for a new version of "{before.title}", and replaced it.'
            notes.append(Problem(imported.source, message))
        elif not before and normalise(imported.spec.title) in written_here:
            message = f'Another article named "{imported.spec.title}" was written here, and stays.'
            notes.append(Problem(imported.source, message))
    return changes


def save_planned(actor: Actor, specialist: Specialist, changes: list[ArticleChange]) -> Saved:
    """The caller holds the specialist's lock, and no article has changed since the plan."""
    if not changes:
        return Saved()
    for change in changes:
        if change.before and change.before.source_key != change.key:
            specialist.articles.filter(pk=change.before.pk).update(source_key=change.key)
    specs = {change.key: change.after for change in changes}
    counts = {change.key: change.passages for change in changes}
    return save_articles(actor, specialist, specs, passage_counts=counts)


def _matches(articles: Sequence[PortableArticle], stored: list[Article]) -> dict[str, Article]:
    """By the imported article's key. The surest signs come first, and each pairs one with one."""
    matches: dict[str, Article] = {}

    def pair(
        sign: Callable[[str, ArticleSpec], Hashable],
        fits: Callable[[PortableArticle, Article], bool],
    ) -> None:
        matched = set(matches.values())
        olds, news = defaultdict(list), defaultdict(list)
        for old in stored:
            if old not in matched:
                olds[sign(old.source_key, spec_of(old))].append(old)
        for new in articles:
            if new.key not in matches:
                news[sign(new.key, new.spec)].append(new)
        for value in news.keys() & olds.keys():
            if len(news[value]) * len(olds[value]) > _MOST_PAIRS:
                continue
            pairs = [(new, old) for new in news[value] for old in olds[value] if fits(new, old)]
            uses = Counter(each for new, old in pairs for each in (new.key, old))
            matches.update((new.key, old) for new, old in pairs if uses[new.key] == uses[old] == 1)

    pair(lambda key, spec: (key, spec.title, spec.text), lambda new, old: True)
    pair(lambda key, spec: (spec.title, spec.text), _is_copy)
    pair(lambda key, spec: key, lambda new, old: not _is_another_page(new, old))
    pair(lambda key, spec: normalise(spec.title), _is_renamed)
    pair(lambda key, spec: _path(key).name or key, _is_moved)
    return matches


def _is_copy(new: PortableArticle, old: Article) -> bool:
    return new.key == old.source_key or not _differ(new, old)


def _is_another_page(new: PortableArticle, old: Article) -> bool:
    """Many a saved page is named index.html."""
    is_index = any(key.startswith(f"{FILE_KEY}index.") for key in (new.key, old.source_key))
    return is_index and not new.is_whole and normalise(new.spec.title) != normalise(old.title)


def _might_be_another(new: PortableArticle, old: Article) -> bool:
    is_named_alike = new.key == old.source_key and normalise(new.spec.title) == normalise(old.title)
    return not is_named_alike and new.spec.text != old.text


def _is_renamed(new: PortableArticle, old: Article) -> bool:
    """A title alone never gives a file the right to overwrite what someone wrote here."""
    is_same_kind = new.key.startswith(FILE_KEY) == old.source_key.startswith(FILE_KEY)
    return not new.is_whole and is_same_kind and _is_imported(old) and not _differ(new, old)


def _is_moved(new: PortableArticle, old: Article) -> bool:
    """Whether it is the same file, with more or fewer of its folders."""
    paths = sorted((_path(new.key).parts, _path(old.source_key).parts), key=len)
    is_same_path = paths[1][-len(paths[0]) :] == paths[0]
    return is_same_path and _is_renamed(new, old) and not _is_another_page(new, old)


def _differ(new: PortableArticle, old: Article) -> bool:
    """Whether they are known to be in two languages, or at two addresses."""
    languages = {base_language(tag) for tag in (new.spec.language, old.language) if tag}
    return len(languages) > 1 or len({new.spec.url or "", old.url} - {""}) > 1


def _is_imported(article: Article) -> bool:
    return ":" in article.source_key  # one that was written here has an id for a key


def _path(key: str) -> PurePosixPath:
    return PurePosixPath(key.removeprefix(FILE_KEY) if key.startswith(FILE_KEY) else "")


def _free_key(key: str, before: Article | None, taken: set[str]) -> str:
    """The imported key, unless another article has it."""
    if key in taken:
        key = before.source_key if before else f"copy:{uuid4()}"
    taken.add(key)
    return key


def _merged(imported: PortableArticle, before: Article | None) -> ArticleSpec:
    spec = imported.spec
    if before is None or imported.is_whole:
        return spec
    kept = {
        "url": spec.url or before.url or None,
        "language": spec.language or before.language or None,
        "questions": list(dict.fromkeys([*before.questions, *spec.questions])),
        "enabled": before.enabled,
    }
    with errors_at(imported.source):
        return parse(ArticleSpec, dict(spec) | kept)
