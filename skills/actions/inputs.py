"""What several actions check of their input."""

from collections.abc import Collection

from django.core.exceptions import ValidationError
from django.core.validators import validate_email

from skills.services.definition.fields import Name, Slug
from skills.services.errors import Invalid
from skills.services.validation.cleaning import clean
from skills.services.validation.parsing import Strict, parse

_EMAIL_CHARS = 254


class _Names(Strict):
    slug: Slug = ""
    name: Name = ""


def valid_slug(slug: str) -> str:
    return parse(_Names, {"slug": slug}).slug


def valid_name(name: str) -> str:
    return parse(_Names, {"name": clean(name)}).name.strip()


def valid_role(role: str, roles: Collection[str]) -> str:
    if role not in roles:
        raise Invalid.at("role", f"This must be one of {', '.join(roles)}.")
    return role


def valid_email(address: str) -> str:
    address = address.strip().lower()
    try:
        validate_email(address)
    except ValidationError:
        raise Invalid.at("email", "This must be an address such as kim@example.com.") from None
    if len(address) > _EMAIL_CHARS:
        raise Invalid.at("email", f"An address has at most {_EMAIL_CHARS} characters.")
    return address
