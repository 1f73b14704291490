"""What a reader finds in a file or a row, and the article that it makes."""

from collections import Counter
from dataclasses import dataclass, field, replace

from skills.import_export.bundle import errors_at
from skills.import_export.skill_set import PortableArticle
from skills.services import limits
from skills.services.knowledge.article import ArticleSpec
from skills.services.text.normalising import normalise
from skills.services.validation.digests import digest
from skills.services.validation.parsing import parse

FILE_KEY = "file:"
DAMAGED = "This file is damaged or incomplete. Save or download it again."


@dataclass
class Document:
    """Nothing in it has been checked. What the file does not say is empty."""

    title: str = ""
    text: str = ""
    url: str = ""
    language: str = ""
    questions: list[str] = field(default_factory=list)
    enabled: bool = True
    warnings: list[str] = field(default_factory=list)

    def spec(self, source: str) -> ArticleSpec:
        fields = {
            "title": self.title,
            "text": self.text,
            "url": self.url or None,
            "language": self.language or None,
            "questions": list(dict.fromkeys(self.questions)),
            "enabled": self.enabled,
        }
        with errors_at(source):
            return parse(ArticleSpec, fields)


def file_key(path: str) -> str:
    return _within_limit(FILE_KEY + path)


def question_key(spec: ArticleSpec) -> str:
    """Letter case, spacing and question marks make no other question."""
    question = normalise(spec.title).strip("¿?؟.。 ")
    return _within_limit(f"question:{spec.language or ''}:{question}")


def with_distinct_keys(articles: list[PortableArticle]) -> list[PortableArticle]:
    """Numbers each repeat of a key."""
    seen: Counter[str] = Counter()
    distinct = []
    for article in articles:
        seen[article.key] += 1
        number = seen[article.key]
        distinct.append(
            replace(article, key=_within_limit(f"{number}:{article.key}"))
            if number > 1
            else article
        )
    return distinct


def _within_limit(key: str) -> str:
    return key if len(key) <= limits.ARTICLE_KEY_CHARS else f"digest:{digest(key)}"
