import re
from secrets import token_urlsafe
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from executions.channels.credentials import ServiceUrl, Token
from skills.services.definition.fields import Code
from skills.services.validation.parsing import Strict

META_URL = "https://graph.facebook.com/v26.0"


def _number_id(pasted: str) -> str:
    """A stand-in for Meta may name its numbers with letters."""
    if not re.fullmatch(r"[0-9]{1,32}|[A-Za-z][A-Za-z0-9_-]{0,31}", pasted.strip()):
        raise ValueError("This must be the id that Meta shows, in digits, not the phone number.")
    return pasted.strip()


def _new_if_blank(token: object) -> object:
    return token_urlsafe(24) if token == "" else token


class WhatsAppConfig(Strict):
    phone_number_id: Annotated[Code, AfterValidator(_number_id)] = Field(
        title="Phone number id", description="From the Meta app's WhatsApp API Setup page."
    )
    access_token: Token = Field(
        title="Access token", description="A system user's permanent token.", repr=False
    )
    app_secret: Token = Field(
        title="App secret", description="From the Meta app's basic settings.", repr=False
    )
    verify_token: Annotated[Token, BeforeValidator(_new_if_blank)] = Field(
        default_factory=lambda: token_urlsafe(24),
        title="Verify token",
        description="Left empty, one is made for you to paste into the Meta app.",
        repr=False,
    )
    api_url: ServiceUrl = Field(
        default=META_URL, title="API address", description="It ends in the API's version."
    )
