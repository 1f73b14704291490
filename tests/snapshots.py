"""Rows that are slow to make and that many tests need: made once, and inserted for each test."""

import itertools

from django.apps import apps

from skills.models import Specialist

_kept = {}
_generations = itertools.count(10_000, step=10_000)


def made_once(key, make):
    """Fill the empty database as `make` does, and give its result. It runs once for each key."""
    models = [m for app in ("skills", "executions") for m in apps.get_app_config(app).get_models()]
    if key not in _kept:
        result = make()
        _kept[key] = result, {model: list(model._base_manager.values()) for model in models}
        return result
    result, tables = _kept[key]
    for model, rows in tables.items():
        model._base_manager.bulk_create(model(**row) for row in rows)
    # The product caches by generation, and an earlier test may have changed the same specialist.
    Specialist.across_organizations.update(generation=next(_generations))
    return result
