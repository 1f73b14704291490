from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel
from rest_framework.request import Request
from rest_framework.response import Response

from skills.actions.article_imports import import_articles
from skills.api.base import SpecialistView
from skills.api.import_export import FILE_FORM
from skills.import_export.file_transfer import refuse_other_fields, uploaded_files
from skills.models import Article
from skills.services.errors import Problem


class ImportedArticle(BaseModel):
    id: UUID
    title: str


class ArticleImportReport(BaseModel):
    """The articles in the file, by what became of them."""

    created: list[ImportedArticle]
    updated: list[ImportedArticle]
    unchanged: list[ImportedArticle]
    warnings: list[Problem]


@extend_schema(tags=["articles"])
class ImportArticlesView(SpecialistView):
    @extend_schema(
        operation_id="import_articles",
        request={"multipart/form-data": FILE_FORM},
        responses=ArticleImportReport,
    )
    def post(self, request: Request, **path: str) -> Response:
        """Create or update the articles in a document, a table or a zip: all of them, or none."""
        files = uploaded_files(request._request)
        refuse_other_fields(request._request)
        report = import_articles(self.actor, self.specialist, files)
        return Response(
            ArticleImportReport(
                created=_named(report.created),
                updated=_named(report.updated),
                unchanged=_named(report.unchanged),
                warnings=report.warnings,
            )
        )


def _named(articles: list[Article]) -> list[ImportedArticle]:
    return [ImportedArticle(id=article.id, title=article.title) for article in articles]
