"""The newer of two equal skills or articles wins, so an import dates them in the file's order."""

from collections.abc import Sequence
from datetime import timedelta

from django.utils import timezone

from skills.actions.importing.articles import ArticleChange
from skills.models import Specialist

_STEP = timedelta(microseconds=1)


def backdatings(order: Sequence[str]) -> dict[str, timedelta]:
    """How long before the import each is dated. What the order does not name is newest."""
    return {name: _STEP * place for place, name in enumerate(order, 1)}


def order_articles(
    specialist: Specialist, changes: Sequence[ArticleChange], order: Sequence[str]
) -> None:
    """After they are saved, and before they are indexed."""
    ages, now = backdatings(order), timezone.now()
    for change in changes:
        if change.outcome != "unchanged" and (age := ages.get(change.imported.key)):
            specialist.articles.filter(source_key=change.key).update(updated_at=now - age)
