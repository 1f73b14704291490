"""The one base class that scopes rows, choices and filters, and checks roles.

Django's lists are used as they are. Its editing pages are not, because they save models
directly: a row's page here shows `fields`, and under them a form that calls an action.
"""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.contrib import admin, messages
from django.contrib.admin.helpers import ACTION_CHECKBOX_NAME
from django.core.exceptions import BadRequest, PermissionDenied, ValidationError
from django.db.models import Model, QuerySet
from django.forms import ModelChoiceField
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern
from django.utils.text import capfirst

from skills.admin.display import facts, url_of
from skills.admin.forms import ActionForm, Secret
from skills.admin.sites import actors
from skills.models import Organization
from skills.roles import Ability, Actor
from skills.services.errors import Invalid, Refusal

if TYPE_CHECKING:
    _ModelAdmin = admin.ModelAdmin[Any]
else:
    _ModelAdmin = admin.ModelAdmin


def organizations(request: HttpRequest, ability: Ability) -> list[UUID]:
    return [id for id, actor in actors(request).items() if actor.can(ability)]


def within(model: type[Model], organization_ids: Iterable[UUID]) -> QuerySet[Any]:
    column = "pk" if model is Organization else "organization"
    return model._default_manager.filter(**{f"{column}__in": organization_ids})


def find(request: HttpRequest, model: type[Model], id: str) -> Any:
    """Another organization's row looks just like one that does not exist."""
    try:
        return within(model, actors(request)).get(pk=id)
    except (model.DoesNotExist, ValidationError):  # type: ignore[attr-defined]
        raise Http404 from None


def actor_for(request: HttpRequest, row: Any) -> Actor:
    return actors(request)[row.pk if isinstance(row, Organization) else row.organization_id]


def require(allowed: bool) -> None:
    if not allowed:
        raise PermissionDenied


def reasons(refusal: Refusal) -> list[str]:
    return [str(each) for each in (refusal.problems if isinstance(refusal, Invalid) else [refusal])]


def list_action(name: str, done: str, act: Callable[[Actor, Any], object]) -> Any:
    """Runs `act` on each selected row. One that is refused does not stop the others."""

    @admin.action(description=name.replace("_", " ").capitalize(), permissions=["change"])
    def run(page: "ScopedAdmin", request: HttpRequest, rows: QuerySet[Any]) -> None:
        require(all(page.has_change_permission(request, row) for row in rows))
        succeeded = 0
        for row in rows:
            try:
                act(actor_for(request, row), row)
                succeeded += 1
            except Refusal as refusal:
                messages.error(request, f"{row}: {' '.join(reasons(refusal))}")
        if succeeded:
            messages.success(request, f"{done}: {succeeded} of {len(rows)}.")

    run.__name__ = name
    return run


class ScopedFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        rows = within(field.related_model, organizations(request, model_admin.to_view))
        return [(row.pk, str(row)) for row in rows.order_by("name")]


class ScopedAdmin(_ModelAdmin):
    to_view = Ability.READ
    to_change = Ability.AUTHOR
    add_form: type[ActionForm] | None = None
    edit_form: type[ActionForm] | None = None
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER

    def get_urls(self) -> list[URLPattern]:
        kept = ("_changelist", "_change", "_add") if self.add_form else ("_changelist", "_change")
        return [url for url in super().get_urls() if (url.name or "").endswith(kept)]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return within(self.model, organizations(request, self.to_view))

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        relations = self._relations()
        return [(name, ScopedFilter) if name in relations else name for name in self.list_filter]

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        shown = [name for name in self._relations() if name in self.list_display]
        return [*shown, *(self.list_select_related or ())]  # type: ignore[misc]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        # Django would filter on any column, so a digest could be guessed letter by letter.
        return any(lookup in (f"{name}__exact", f"{name}__id__exact") for name in self.list_filter)

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self._can(request, self.to_view, obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(self.add_form) and self._can(request, self.to_change)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return bool(self.edit_form or self.actions) and self._can(request, self.to_change, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if any("\0" in value for _, values in request.GET.lists() for value in values):
            raise BadRequest("A query cannot hold NUL.")
        if request.method == "POST":
            for id in request.POST.getlist(ACTION_CHECKBOX_NAME):
                require(self.has_change_permission(request, find(request, self.model, id)))
            require(self.has_change_permission(request))
        return super().changelist_view(request, {"title": capfirst(self.opts.verbose_name_plural)})

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        require(self.has_add_permission(request))
        return self._form_page(request, self.add_form, None)

    def change_view(self, request: HttpRequest, object_id: str, *_: Any, **__: Any) -> HttpResponse:
        row = find(request, self.model, object_id)
        require(self.has_view_permission(request, row))
        form_class = self.edit_form if self.has_change_permission(request, row) else None
        require(form_class is not None or request.method != "POST")
        return self._form_page(request, form_class, row)

    def _form_page(
        self, request: HttpRequest, form_class: type[ActionForm] | None, row: Any
    ) -> HttpResponse:
        if form_class is None:
            return self._page(request, row)
        form = form_class(request.POST if request.method == "POST" else None, row)
        # The row whose organization the write happens in; for a new row, its chosen parent.
        subject = row or self._scope_parent(request, form)
        if form.is_valid():
            try:
                saved = form.save(actor_for(request, subject))
            except Refusal as refusal:
                form.add_error(None, ValidationError(reasons(refusal)))
            else:
                if isinstance(saved, Secret):  # in this answer alone: never a cookie or a session
                    return self._page(request, saved.row, secret=saved)
                messages.success(request, f"Saved {saved}.")
                return redirect(url_of(saved))
        return self._page(request, row, form=form)

    def _scope_parent(self, request: HttpRequest, form: ActionForm) -> Any:
        name, field = next(
            (name, field)
            for name, field in form.fields.items()
            if isinstance(field, ModelChoiceField)
        )
        model: Any = self.opts.get_field(name).related_model
        field.queryset = within(model, organizations(request, self.to_change)).order_by("name")
        if not form.data.get(name):
            return None
        parent = find(request, model, form.data[name])
        require(self._can(request, self.to_change, parent))
        return parent

    def _page(
        self,
        request: HttpRequest,
        row: Any,
        form: ActionForm | None = None,
        secret: Secret | None = None,
    ) -> HttpResponse:
        edited = [field.name for field in form.visible_fields()] if form else []
        return TemplateResponse(
            request,
            "admin/row.html",
            {
                **self.admin_site.each_context(request),
                "opts": self.opts,
                "title": str(row) if row else f"Add {self.opts.verbose_name}",
                "facts": facts(self, row, edited) if row else [],
                "form": form,
                "secret": secret,
            },
        )

    def _can(self, request: HttpRequest, ability: Ability, row: Any = None) -> bool:
        return actor_for(request, row).can(ability) if row else any(organizations(request, ability))

    def _relations(self) -> list[str]:
        return [field.name for field in self.opts.fields if field.is_relation]
