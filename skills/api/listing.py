"""Lists, which django-filter filters and DRF pages by cursor."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, ClassVar, Generic, TypeVar
from uuid import UUID

import django_filters
from django import forms
from django.core import signing
from django.db.models import Model, QuerySet
from django.http import QueryDict
from pydantic import BaseModel
from rest_framework.pagination import Cursor, CursorPagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from skills.api.base import OrganizationView
from skills.api.scope import within_reach
from skills.services.errors import Invalid, Problem

PAGE_SIZE, LARGEST_PAGE = 50, 200

ModelType = TypeVar("ModelType", bound=Model)
Item = TypeVar("Item", bound=BaseModel)


class Page(BaseModel, Generic[Item]):
    results: list[Item]
    next: str | None
    previous: str | None

    @classmethod
    def model_parametrized_name(cls, params: tuple[Any, ...]) -> str:
        return f"{params[0].__name__}Page"


class Filters(django_filters.FilterSet):  # type: ignore[misc]
    """A list's filters. Their `help_text` goes into the schema."""

    def __init__(self, query: QueryDict, rows: QuerySet[Any], organization_id: UUID) -> None:
        super().__init__(query, rows)
        self.organization_id = organization_id

    def require_valid(self) -> None:
        if not self.is_valid():
            raise Invalid([Problem(name, " ".join(why)) for name, why in self.errors.items()])


class FlagFilter(django_filters.Filter):  # type: ignore[misc]
    """`true` or `false`. django-filter's own takes any other word for no filter at all."""

    class field_class(forms.Field):
        def to_python(self, value: str | None) -> bool | None:
            if value and value.lower() not in ("true", "false"):
                raise forms.ValidationError("This must be true or false.")
            return value.lower() == "true" if value else None


class ListView(OrganizationView):
    # The first key should be unique, or nearly: DRF's cursor loops on over 1,000 equal ones.
    ordering: ClassVar[tuple[str, ...]]
    filters: ClassVar[type[Filters]] = Filters

    def query_parameters(self) -> Collection[str]:
        return ("cursor", "page_size", *self.filters.base_filters) if self.is_reading else ()

    def page(
        self,
        rows: QuerySet[ModelType],
        describe: Callable[[ModelType], BaseModel],
        ordering: tuple[str, ...] = (),
    ) -> Response:
        if "specialist" not in self.kwargs:
            rows = within_reach(self.actor, rows)
        filters = self.filters(self.request.query_params, rows, self.actor.organization_id)
        filters.require_valid()
        pager = SignedCursorPagination(ordering or self.ordering)
        shown: list[ModelType] = pager.paginate_queryset(filters.qs, self.request) or []
        return pager.get_paginated_response([describe(row) for row in shown])

    def page_of_list(self, items: Sequence[BaseModel]) -> Response:
        """For a short list that is worked out afresh for each request."""
        pager = SignedCursorPagination(self.ordering)
        pager.base_url = self.request.build_absolute_uri()
        size, cursor = pager.get_page_size(self.request), pager.decode_cursor(self.request)
        start = cursor.offset if cursor else 0

        def link(offset: int) -> str:
            return pager.encode_cursor(Cursor(max(offset, 0), False, None))

        links = {
            "next": link(start + size) if start + size < len(items) else None,
            "previous": link(start - size) if start else None,
        }
        return Response({"results": items[start : start + size], **links})


class SignedCursorPagination(CursorPagination):
    """Its cursors are signed, so the database only ever sees a position that came from it."""

    def __init__(self, ordering: tuple[str, ...]) -> None:
        self.ordering = ordering
        self._signer = signing.Signer(salt=f"cursor {ordering}", sep=".")

    def get_page_size(self, request: Request) -> int:
        field = forms.IntegerField(min_value=1, max_value=LARGEST_PAGE, required=False)
        try:
            return field.clean(request.query_params.get("page_size")) or PAGE_SIZE
        except forms.ValidationError:
            message = f"This must be a whole number from 1 to {LARGEST_PAGE}."
            raise Invalid.at("page_size", message) from None

    def encode_cursor(self, cursor: Cursor) -> str:
        return replace_query_param(str(self.base_url), "cursor", self._signer.sign_object(cursor))

    def decode_cursor(self, request: Request) -> Cursor | None:
        token = request.query_params.get("cursor")
        try:
            return Cursor(*self._signer.unsign_object(token)) if token else None
        except signing.BadSignature:
            message = "This is not a cursor of this list. Follow `next` or `previous` as given."
            raise Invalid.at("cursor", message) from None
