"""How values look on a page. Everything that users wrote is escaped here or by a template."""

import json
from collections.abc import Container, Iterator
from typing import Any

from django.contrib.admin.utils import display_for_value, label_for_field, lookup_field
from django.db.models import Model
from django.urls import reverse
from django.utils.html import format_html

from skills.models.fields import JSONTextField


def pretty(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def url_of(row: Model) -> str:
    return reverse(f"admin:{row._meta.app_label}_{row._meta.model_name}_change", args=[row.pk])


def facts(page: Any, row: Model, edited: Container[str]) -> Iterator[tuple[str, str]]:
    """The label and value of each of the page's `fields`, but for those that its form shows."""
    for name in page.fields:
        if name not in edited:
            field, _, value = lookup_field(name, row, page)
            yield str(label_for_field(name, type(row), page)), _shown(field, value)


def _shown(field: object, value: Any) -> str:
    if isinstance(value, Model):
        return format_html('<a href="{}">{}</a>', url_of(value), value)
    if isinstance(field, JSONTextField):
        return format_html('<pre dir="ltr">{}</pre>', pretty(value))
    if isinstance(value, str):
        return value or "-"
    return display_for_value(value, "-", boolean=isinstance(value, bool))
