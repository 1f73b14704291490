"""What is kept of a failed login. The username box may have had a password typed into it."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.http import HttpRequest

from skills.encryption import checksums


def lockout_name(request: HttpRequest, credentials: Mapping[str, Any] | None) -> str:
    """A user's name, or else a checksum that is too short to tell what was typed.

    Unknown names are locked out as known ones are, so that a lock-out tells nobody who exists.
    """
    typed = str((credentials or {}).get("username", ""))
    return typed if User.objects.filter(username=typed).exists() else f"?{checksums(typed)[0]}"
