"""Where allauth is told to differ from its defaults."""

from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from django.contrib.auth.models import User
from django.http import HttpRequest
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from skills.encryption import seal, unseal
from skills.signin import sessions


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "Please enter a correct username and password."
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def login(self, request: HttpRequest, user: User) -> None:
        """allauth calls this once every step has been passed."""
        user.backend = "django.contrib.auth.backends.ModelBackend"
        super().login(request, user)
        sessions.note_login(request, user)

    def is_reauthentication_required(self, **about: Any) -> bool:
        return not sessions.is_fresh(self.request)

    def get_reauthentication_methods(self, user: User) -> list[dict[str, str]]:
        """A whole login, which also suits someone who has no password."""
        return [{"id": "login_again", "url": reverse("login_again")}]

    def is_safe_url(self, url: str) -> bool:
        request = self.request
        return url_has_allowed_host_and_scheme(url, request.get_host(), request.is_secure())

    def is_ajax(self, request: HttpRequest) -> bool:
        return False  # or its pages would answer some clients in JSON

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """Our pages say what has happened."""


class MFAAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": "This code is wrong, too old or already used."
    }

    def get_totp_label(self, user: User) -> str:
        return user.username

    def encrypt(self, text: str) -> str:
        return seal(text)

    def decrypt(self, encrypted_text: str) -> str:
        return str(unseal(encrypted_text))
