"""The Knowledge tab. It is here because it lists the articles with their use, which is history."""

from collections.abc import Callable
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from executions.admin.search import pattern_for
from executions.insights.article_use import recent_use
from executions.models import Turn
from skills.actions.articles import spec_of, update_article
from skills.actions.specialists import update_specialist
from skills.admin.articles import OneArticle
from skills.admin.base import SpecialistPage, page
from skills.models import Article, Specialist
from skills.semantic.indexing import progress_of
from skills.services.text.normalising import normalise

_QUERY_CHARS = 200
_QUERY_WORDS = 8
_ORDERS = {
    "changed": "Last changed first",
    "title": "By title",
    "most_used": "Most used first",
    "least_used": "Least used first",
}


def articles_mentioning(specialist: Specialist, query: str) -> QuerySet[Article]:
    """Those that have each of the words, in any spelling."""
    articles = specialist.articles.all()
    for pattern in filter(None, map(pattern_for, query[:_QUERY_CHARS].split()[:_QUERY_WORDS])):
        articles = articles.filter(
            Q(title__regex=pattern) | Q(questions__regex=pattern) | Q(text__regex=pattern)
        )
    return articles


@page("articles/", "articles")
class ArticleListPage(SpecialistPage):
    template = "executions/articles/list.html"

    def context(self) -> dict[str, Any]:
        query, order = self.request.GET.get("q", "").strip(), self.request.GET.get("order", "")
        use = recent_use(self.specialist, timezone.now())
        # Sorted here, since the databases order letters differently and neither knows the use.
        found = articles_mentioning(self.specialist, query).order_by("-updated_at", "id")
        titles = dict(found.values_list("id", "title"))
        keys: dict[str, Callable[[Any], Any]] = {
            "title": lambda id_: normalise(titles[id_]),
            "most_used": lambda id_: -len(use.of(id_)),
            "least_used": lambda id_: len(use.of(id_)),
        }
        listed = self.paginate(sorted(titles, key=keys[order]) if order in keys else list(titles))
        shown = self.specialist.articles.defer("text").in_bulk(list(listed))
        return {
            "query": query,
            "order": order,
            "orders": _ORDERS,
            "has_articles": bool(titles) or self.specialist.articles.exists(),
            "listed": listed,
            "rows": [(shown[id_], len(use.of(id_))) for id_ in listed if id_ in shown],
            "window": use.window,
            "progress": progress_of(self.specialist),
        }


@page("articles/use-guidance/", "use_articles")
class UseArticles(SpecialistPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        update_specialist(self.actor, self.specialist, {"prompt_assembler_enabled": True})
        return self.go_to(self.url("articles"), "Guidance and articles are on.")


@page("articles/<uuid:id>/toggle/", "toggle_article")
class ToggleArticle(OneArticle):
    def post(self, request: HttpRequest) -> HttpResponse:
        enabled, revision = request.POST.get("enabled") == "true", self.article.revision
        spec = spec_of(self.article).model_copy(update={"enabled": enabled})
        article = update_article(self.actor, self.article, spec, revision=revision)
        uses = len(recent_use(self.specialist, timezone.now()).of(article.id))
        return self.render("executions/articles/row.html", article=article, uses=uses)


@page("articles/<uuid:id>/use/", "article_use")
class ArticleUsePage(OneArticle):
    template = "executions/articles/use.html"

    def context(self) -> dict[str, Any]:
        use = recent_use(self.specialist, timezone.now())
        listed = self.paginate(use.of(self.article.id))
        turns = Turn.across_organizations.defer("request", "response", "trace")
        shown = turns.select_related("thread").in_bulk(list(listed))
        return {
            "listed": listed,
            "turns": [shown[id_] for id_ in listed if id_ in shown],
            "window": use.window,
        }
