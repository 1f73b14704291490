"""Sample tools for a one-time code. They prove nothing: never verify a real customer with them.

Nothing is sent or stored. The code is the phone number's last six digits, backwards, so every
worker knows it. A real tool texts a random code, lets it expire and limits the tries.
"""

from typing import Any

from pydantic import BaseModel, Field

from skillengine.example_shop.arguments import read


class _Recipient(BaseModel):
    phone: str = Field(pattern=r"^\+[0-9]{6,}$")


class _Attempt(_Recipient):
    code: str


def send_code(arguments: dict[str, Any]) -> dict[str, Any]:
    return {"phone": read(_Recipient, arguments).phone, "sample": True}


def check_code(arguments: dict[str, Any]) -> dict[str, Any]:
    """A wrong code is an answer, not a failure: the flow asks again."""
    attempt = read(_Attempt, arguments)
    return {"valid": attempt.code == attempt.phone[-6:][::-1]}
