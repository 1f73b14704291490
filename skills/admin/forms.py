"""Forms gather input. The rules are the actions', whose refusals appear beside their field."""

from collections.abc import Callable
from typing import Any, TypeVar

from django import forms
from django.utils.text import slugify

from skills.services import limits
from skills.services.errors import Conflict, Invalid

T = TypeVar("T")


class ActionForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        for field in self.fields.values():
            if isinstance(field.widget, forms.TextInput | forms.Textarea):
                field.widget.attrs.setdefault("dir", "auto")

    def attempt(self, action: Callable[[dict[str, Any]], T]) -> T | None:
        """What the action gives for the form's data; None if either has errors to show."""
        if not self.is_valid():
            return None
        try:
            return action(self.cleaned_data)
        except Invalid as invalid:
            for problem in invalid.problems:
                field = problem.path.partition(".")[0]
                self.add_error(field if field in self.fields else None, problem.message)
        except Conflict as conflict:
            self.add_error(None, str(conflict))
        return None


class NamedForm(ActionForm):
    name = forms.CharField(max_length=limits.NAME_CHARS)
    slug = forms.CharField(
        label="Short name",
        required=False,
        help_text="For addresses, in lower-case English letters. Leave it empty to have one made.",
    )


def free_slug(name: str, taken: set[str], otherwise: str) -> str:
    """A slug made of the name; `otherwise` stands in for one that has no Latin letters."""
    stem = slugify(name.replace("_", " "))[: limits.SLUG_CHARS - 6].strip("-") or otherwise
    numbered = (f"{stem}-{number}" for number in range(2, len(taken) + 2))
    return next(slug for slug in (stem, *numbered) if slug not in taken)
