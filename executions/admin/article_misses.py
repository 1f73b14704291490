"""Answering missed messages with an article, a new one or one that is there.

An address names the messages by the start of their digests, so it holds no customer's words, and
an erased message drops out of it. Nothing is kept until the operator has read the form and saved.
"""

from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from django.utils import timezone
from django.utils.text import Truncator

from executions.admin.articles import articles_mentioning
from executions.insights.dismissing import digest_of
from executions.insights.misses import missed_texts
from skills.actions.articles import search
from skills.admin.articles import ArticlePage, NewArticlePage
from skills.admin.base import SpecialistPage, page
from skills.roles import Ability
from skills.services import limits
from skills.services.text.normalising import bare

_DIGEST_CHARS = 12
_TITLE_CHARS = 120
_OFFERED = 10


def query_naming(texts: list[str]) -> str:
    digests = (digest_of(text)[:_DIGEST_CHARS] for text in texts[: limits.QUESTIONS_PER_ARTICLE])
    return urlencode({"messages": ".".join(digests)})


class FromMisses(SpecialistPage):
    read = Ability.AUTHOR
    back_to = "misses"

    @cached_property
    def texts(self) -> list[str]:
        """Each on one line."""
        recent = missed_texts(self.specialist, timezone.now())
        known = {digest[:_DIGEST_CHARS]: text for digest, text in recent.items()}
        named = dict.fromkeys(self.request.GET.get("messages", "").split("."))
        return [" ".join(known[each].split()) for each in named if each in known]


@page("misses/new-article/", "article_from_misses")
class NewArticleFromMisses(FromMisses, NewArticlePage):
    def initial(self) -> dict[str, Any]:
        title = Truncator(self.texts[0]).chars(_TITLE_CHARS) if self.texts else ""
        return super().initial() | {"title": title, "questions": "\n".join(self.texts)}


@page("misses/articles/", "choose_article")
class ChooseArticle(FromMisses):
    template = "executions/articles/choose.html"

    def context(self) -> dict[str, Any]:
        query = self.request.GET.get("q", "").strip()
        found = articles_mentioning(self.specialist, query).defer("text").order_by("-updated_at")
        ids = [] if query else self._nearest()
        nearest = sorted(found.filter(pk__in=ids), key=lambda each: ids.index(str(each.id)))
        others = list(found.exclude(pk__in=ids)[: _OFFERED + 1])
        return {
            "query": query,
            "nearest": nearest,
            "articles": [*nearest, *others[:_OFFERED]],
            "has_more": len(others) > _OFFERED,
        }

    def _nearest(self) -> list[str]:
        if not self.texts:
            return []
        found = search(self.specialist, self.texts[0])
        return [each.source.id for each in (*found.results, *found.near_misses)]


@page("misses/articles/<uuid:id>/", "add_misses_to_article")
class AddMissesToArticle(FromMisses, ArticlePage):
    def initial(self) -> dict[str, Any]:
        known = set(map(bare, self.article.questions))
        added = [text for text in self.texts if bare(text) not in known]
        return super().initial() | {"questions": "\n".join([*self.article.questions, *added])}
