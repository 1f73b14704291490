"""The forms that take a code. allauth's own limits and memory of used codes are per worker."""

import re
from typing import Any

from allauth.core import context
from allauth.mfa.adapter import get_adapter
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.auth import generate_totp_secret, validate_totp_code
from django import forms
from django.contrib.auth.models import User
from django.db import transaction

from skills.actions.accounts import record_everywhere
from skills.encryption import seal, unseal
from skills.signin.guessing import guess_in_form

_NEW_SECRET = "sealed_authenticator_secret"
_VALID_AT_ONCE = 3  # the present code, and one on either side for clocks that differ


class CodeField(forms.CharField):
    widget = forms.TextInput(
        {"autocomplete": "one-time-code", "inputmode": "numeric", "autofocus": True}
    )

    default_error_messages = {"required": "Type the digits of the code."}

    def to_python(self, value: Any) -> str:
        """Only its digits, in ASCII, so that a used code has no second spelling."""
        typed = (super().to_python(value) or "")[:100]
        return "".join(str(int(digit)) for digit in re.findall(r"\d", typed))


class CodeForm(AuthenticateForm):
    code = CodeField(label_suffix="")

    def clean_code(self) -> str:
        with guess_in_form("code", self.user):
            code: str = super().clean_code()
            if self.authenticator.type == Authenticator.Type.TOTP:
                use_up(self.authenticator, code)
            else:
                record_everywhere(self.user, "member.use_recovery_code")
        return code


class SetUpForm(forms.Form):
    """allauth's would keep the secret unencrypted, and change it when the page is reloaded."""

    code = CodeField(label_suffix="")

    def __init__(self, *args: Any, user: User, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sealed = context.request.session.setdefault(_NEW_SECRET, seal(generate_totp_secret()))
        self.secret = unseal(sealed)

    def clean_code(self) -> str:
        code: str = self.cleaned_data["code"]
        if not validate_totp_code(self.secret, code):
            raise forms.ValidationError(
                "This code is wrong. Check that your phone's clock is right."
            )
        return code

    def forget_secret(self) -> None:
        del context.request.session[_NEW_SECRET]


@transaction.atomic
def use_up(app: Authenticator, code: str) -> None:
    locked = Authenticator.objects.select_for_update().get(pk=app.pk)
    used = locked.data.get("used_codes", [])
    if code in used:
        raise get_adapter().validation_error("incorrect_code")
    locked.data["used_codes"] = [code, *used][:_VALID_AT_ONCE]
    locked.save(update_fields=["data"])
