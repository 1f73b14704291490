"""Names that differ only in case are one person. Older twins each keep their exact name."""

import re
from itertools import chain, count

from django.contrib.auth.models import User
from django.db.models.functions import Length

_STEM_CHARS = 140


def namesakes(typed: str) -> list[str]:
    """Compared here, since SQLite folds only ASCII and PostgreSQL goes by its locale."""
    name = User.normalize_username(typed)
    as_long = User.objects.alias(length=Length("username")).filter(length=len(name))
    names = as_long.values_list("username", flat=True)
    return [each for each in names if each.casefold() == name.casefold()]


def user_named(typed: str) -> User | None:
    names, exact = namesakes(typed), User.normalize_username(typed)
    if exact in names:
        names = [exact]
    return User.objects.filter(username=names[0]).first() if len(names) == 1 else None


def free_username(suggestion: str) -> str:
    stem = re.sub(r"[^\w.@+-]", "", User.normalize_username(suggestion))[:_STEM_CHARS] or "user"
    names = chain([stem], (f"{stem}-{number}" for number in count(2)))
    return next(name for name in names if not namesakes(name))
