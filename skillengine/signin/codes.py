"""The forms that take a code. allauth's own limits and memory of used codes are per worker."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from allauth.core import context
from allauth.mfa.adapter import get_adapter
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.models import Authenticator
from django import forms
from django.contrib.auth.models import User
from django.db import transaction

from skills.services.errors import Throttled
from skills.signin.guessing import guess

_VALID_AT_ONCE = 3  # the present code, and one on either side for clocks that differ


class CodeField(forms.CharField):
    widget = forms.TextInput(
        {"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True}
    )

    def to_python(self, value: Any) -> str:
        """Only its digits, in ASCII, so that a used code has no second spelling."""
        typed = (super().to_python(value) or "")[:100]
        return "".join(str(int(digit)) for digit in re.findall(r"\d", typed))


class CodeForm(AuthenticateForm):
    code = CodeField(label_suffix="", error_messages={"required": "Type the digits of the code."})

    def clean_code(self) -> str:
        with _limited(self.user):
            code: str = super().clean_code()
            if self.authenticator.type == Authenticator.Type.TOTP:
                use_up(self.authenticator, code)
        return code


@transaction.atomic
def use_up(app: Authenticator, code: str) -> None:
    locked = Authenticator.objects.select_for_update().get(pk=app.pk)
    used = locked.data.get("used_codes", [])
    if code in used:
        raise get_adapter().validation_error("incorrect_code")
    locked.data["used_codes"] = [code, *used][:_VALID_AT_ONCE]
    locked.save(update_fields=["data"])


@contextmanager
def _limited(user: User) -> Iterator[None]:
    try:
        with guess(context.request, "code", user):
            yield
    except Throttled as refusal:
        raise forms.ValidationError(str(refusal), code=refusal.code) from None
