from datetime import datetime
from typing import Annotated, Self
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from skills.actions.articles import create_article, delete_article, search, spec_of, update_article
from skills.api.base import SpecialistView
from skills.api.listing import Filters, FlagFilter, ListView, Page
from skills.models import Article
from skills.models.tenancy import find
from skills.roles import Ability
from skills.services import limits
from skills.services.definition.fields import Language
from skills.services.knowledge import Passage
from skills.services.knowledge.article import ArticleSpec
from skills.services.validation.parsing import Strict


class ArticleBody(BaseModel):
    id: UUID
    title: str
    text: str
    url: str | None
    language: str | None
    questions: list[str]
    enabled: bool
    revision: int
    created_at: datetime
    updated_at: datetime

    @classmethod
    def of(cls, article: Article) -> Self:
        return cls(
            id=article.id,
            revision=article.revision,
            created_at=article.created_at,
            updated_at=article.updated_at,
            **dict(spec_of(article)),
        )


class ChangedArticle(ArticleSpec):
    revision: Annotated[
        int | None, Field(description="The one that you read. If it is stale, the answer is 409.")
    ] = None


class ArticleQuery(Strict):
    text: Annotated[str, Field(max_length=limits.MESSAGE_CHARS)]
    language: Annotated[
        Language | None, Field(description="It chooses among translations. By default, the text's.")
    ] = None


class FoundPassage(BaseModel):
    """`id` and `title` are the article's."""

    id: UUID
    title: str
    passage: str
    score: float

    @classmethod
    def of(cls, found: Passage) -> Self:
        source = found.source
        return cls(id=UUID(source.id), title=source.title, passage=found.text, score=found.score)


class FoundPassages(BaseModel):
    results: Annotated[list[FoundPassage], Field(description="Good enough to answer from.")]
    near_misses: list[FoundPassage]


class ArticleFilters(Filters):
    enabled = FlagFilter()


@extend_schema(tags=["knowledge"])
class ArticlesView(SpecialistView, ListView):
    ordering = ("title", "id")
    filters = ArticleFilters

    @extend_schema(operation_id="list_articles", responses=Page[ArticleBody])
    def get(self, request: Request, **path: str) -> Response:
        """The specialist's articles, by title."""
        return self.page(self.specialist.articles.all(), ArticleBody.of)

    @extend_schema(operation_id="create_article", request=ArticleSpec, responses={201: ArticleBody})
    def post(self, request: Request, **path: str) -> Response:
        """Add an article. It is live at once."""
        article = create_article(self.actor, self.specialist, self.body(ArticleSpec))
        return Response(ArticleBody.of(article), status=201)


@extend_schema(tags=["knowledge"])
class OneArticleView(SpecialistView):
    def article(self) -> Article:
        return find(self.specialist.articles.all(), pk=self.kwargs["article"])

    @extend_schema(operation_id="get_article", responses=ArticleBody)
    def get(self, request: Request, **path: str) -> Response:
        """One article."""
        return Response(ArticleBody.of(self.article()))

    @extend_schema(operation_id="replace_article", request=ChangedArticle, responses=ArticleBody)
    def put(self, request: Request, **path: str) -> Response:
        """Replace the article. What is left out takes its default."""
        article, fields = self.article(), dict(self.body(ChangedArticle))
        revision = fields.pop("revision")
        article = update_article(self.actor, article, ArticleSpec(**fields), revision=revision)
        return Response(ArticleBody.of(article))

    @extend_schema(operation_id="delete_article", responses={204: None})
    def delete(self, request: Request, **path: str) -> Response:
        """Delete the article."""
        delete_article(self.actor, self.article())
        return Response(status=204)


@extend_schema(tags=["knowledge"])
class SearchView(SpecialistView):
    write = Ability.EVALUATE

    @extend_schema(operation_id="search_articles", request=ArticleQuery, responses=FoundPassages)
    def post(self, request: Request, **path: str) -> Response:
        """The passages that a turn would find for a message. Nothing is stored."""
        query = self.body(ArticleQuery)
        found = search(self.specialist, query.text, query.language)
        results, near = (
            list(map(FoundPassage.of, it)) for it in (found.results, found.near_misses)
        )
        return Response(FoundPassages(results=results, near_misses=near))
