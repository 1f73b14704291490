"""Writing, changing and deleting one article."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from skills.actions.articles import create_article, delete_article, update_article
from skills.admin.article_forms import ArticleForm, as_typed
from skills.admin.base import SpecialistPage, page
from skills.models import Article
from skills.roles import Ability
from skills.services.errors import NotFound, StaleRevision


class OneArticle(SpecialistPage):
    article: Article

    def load(self) -> None:
        super().load()
        if not (article := self.specialist.articles.filter(pk=self.kwargs["id"]).first()):
            raise NotFound("There is no such article. Someone may have deleted it.")
        self.article = article


class ArticleFormPage(SpecialistPage):
    template = "skills/articles/form.html"
    back_to = "articles"  # the page that follows a save

    def initial(self) -> dict[str, Any]:
        raise NotImplementedError

    def form(self, typed: Any = None) -> ArticleForm:
        initial = self.initial() if typed is None else {}
        form = ArticleForm(typed, initial, self.specialist.settings.languages)
        for field in form.fields.values():
            field.disabled = not self.actor.can(Ability.AUTHOR)
        return form

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render(form=self.form())

    def saved(self, article: Article) -> HttpResponse:
        state = "and answers customers" if article.enabled else "but switched off"
        return self.go_to(self.url(self.back_to), f"“{article}” is saved, {state}.")


@page("articles/new/", "new_article")
class NewArticlePage(ArticleFormPage):
    read = Ability.AUTHOR

    def initial(self) -> dict[str, Any]:
        return {"enabled": True}

    def post(self, request: HttpRequest) -> HttpResponse:
        form = self.form(request.POST)
        article = form.attempt(lambda _: create_article(self.actor, self.specialist, form.spec()))
        return self.saved(article) if article else self.render(form=form)


@page("articles/<uuid:id>/", "article")
class ArticlePage(OneArticle, ArticleFormPage):
    def initial(self) -> dict[str, Any]:
        return as_typed(self.article)

    def post(self, request: HttpRequest) -> HttpResponse:
        form = self.form(request.POST)
        return form.attempt(lambda _: self._save(form)) or self.render(form=form)

    def _save(self, form: ArticleForm) -> HttpResponse:
        """A colleague's revision is replaced only by a tick that names it."""
        revision = _revision_in(self.request, "replaces") or form.cleaned_data["revision"] or 0
        try:
            article = update_article(self.actor, self.article, form.spec(), revision=revision)
        except StaleRevision:
            self.load()
            return self.render(form=form, colleagues=form.differences_from(self.article))
        return self.saved(article)


@page("articles/<uuid:id>/delete/", "delete_article")
class DeleteArticle(OneArticle):
    def post(self, request: HttpRequest) -> HttpResponse:
        delete_article(self.actor, self.article, revision=_revision_in(request, "revision"))
        return self.go_to(self.url("articles"), f"“{self.article}” is deleted.")


def _revision_in(request: HttpRequest, field: str) -> int:
    """0, which no article has, if the field holds none."""
    try:
        return int(request.POST.get(field, ""))
    except ValueError:
        return 0
