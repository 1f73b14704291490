"""Importing articles from files, and how far their indexing has got."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from skills.actions.article_imports import import_articles
from skills.actions.articles import save_articles
from skills.actions.locks import locked_specialist
from skills.admin.base import SpecialistPage, page
from skills.admin.column_picker import ARTICLE_COLUMNS, ColumnPicker
from skills.import_export.articles.reading import ENDINGS
from skills.import_export.file_transfer import uploaded_files
from skills.roles import Ability
from skills.semantic.indexing import progress_of
from skills.services import limits
from skills.services.errors import Invalid, Problem, TooLarge

_RESULT = "skills/articles/imported.html"
_MOST_SHOWN = 50


@page("articles/import/", "import_articles")
class ImportArticlesPage(SpecialistPage):
    template = "skills/articles/import.html"
    read = Ability.AUTHOR

    def context(self) -> dict[str, Any]:
        return {
            "endings": ",".join(ENDINGS),
            "most_bytes": limits.IMPORT_BYTES,
            "most_files": settings.DATA_UPLOAD_MAX_NUMBER_FILES,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        if not request.FILES:
            return self.render(_RESULT, errors=[("", "Choose a file first.")])
        picker, files = ColumnPicker(ARTICLE_COLUMNS, request.POST), []
        try:
            files = uploaded_files(request)
            report = import_articles(self.actor, self.specialist, picker.applied_to(files))
        except Invalid as invalid:
            shown = picker.context(files, invalid.problems)
            return self.render(_RESULT, errors=_pairs(invalid.problems), picker=shown)
        except TooLarge as refusal:
            return self.render(_RESULT, errors=[("", str(refusal))])
        changed = [(each, "Updated") for each in report.updated]
        changed += [(each, "New") for each in report.created]
        return self.render(
            _RESULT,
            report=report,
            warnings=_pairs(report.warnings),
            changed=changed[:_MOST_SHOWN],
            more=len(changed[_MOST_SHOWN:]),
            progress=progress_of(self.specialist),
        )


@page("articles/take-back/", "take_back_articles")
class TakeBackArticles(SpecialistPage):
    """Deletes what an import of the wrong file added, but for what has been changed since."""

    def post(self, request: HttpRequest) -> HttpResponse:
        added = set(request.POST.get("added", "").split())
        with locked_specialist(self.actor, self.specialist) as specialist:
            untouched = specialist.articles.filter(revision=1).values_list("id", "source_key")
            keys = [key for id_, key in untouched if id_.hex in added]
            deleted = save_articles(self.actor, specialist, {}, delete=keys).deleted
        return self.go_to(self.url("articles"), f"New articles deleted: {deleted:,}.")


@page("articles/indexing/", "indexing")
class IndexingPage(SpecialistPage):
    template = "skills/articles/indexing.html"

    def context(self) -> dict[str, Any]:
        return {"progress": progress_of(self.specialist), "was_watched": True}


def _pairs(problems: list[Problem]) -> list[tuple[str, str]]:
    return [(each.path, each.message) for each in problems]
