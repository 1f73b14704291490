"""`dataclasses.replace`, without its walk over the fields: a turn makes many such copies.

Only for classes with no slots, cached properties or `__post_init__`.
"""

from typing import TYPE_CHECKING

__all__ = ["replace"]

if TYPE_CHECKING:
    from dataclasses import replace  # which mypy checks the fields of
else:

    def replace(original, /, **changes):
        copy = object.__new__(type(original))
        vars(copy).update(vars(original), **changes)
        return copy
