"""The demo's login and key, kept in the data folder so that every start can print them."""

import json
import secrets
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from django.conf import settings

from skills.actions import keys, members
from skills.models import ApiKey, Membership, Organization
from skills.models.usernames import free_username
from skills.roles import Actor


@dataclass(frozen=True)
class Credentials:
    username: str = ""
    password: str = ""
    key: str = ""


def working_credentials(organization: Organization) -> Credentials:
    """The kept ones, with any that no longer work replaced."""
    file: Path = settings.SKILLENGINE_DATA_DIR / "demo.json"
    credentials = _read(file)
    actor = Actor.command(organization.id)
    if not _login_works(organization, credentials):
        # A new account: someone may have made the old one their own.
        username, password = free_username("demo"), secrets.token_hex(10)
        members.add_member(actor, username, "owner", password)
        credentials = replace(credentials, username=username, password=password)
    if not _key_works(organization, credentials.key):
        _, key = keys.create_key(actor, "admin", "demo")
        credentials = replace(credentials, key=key)
    file.touch(mode=0o600)
    file.write_text(json.dumps(asdict(credentials)))
    return credentials


def _read(file: Path) -> Credentials:
    try:
        return Credentials(**json.loads(file.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        return Credentials()


def _login_works(organization: Organization, credentials: Credentials) -> bool:
    memberships = Membership.objects.of(organization.id)
    member = memberships.filter(user__username=credentials.username, user__is_active=True).first()
    return member is not None and member.user.check_password(credentials.password)


def _key_works(organization: Organization, key: str) -> bool:
    live_keys = ApiKey.objects.of(organization.id).filter(revoked_at=None)
    return live_keys.filter(digest=ApiKey.digest_of(key)).exists()
