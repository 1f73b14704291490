"""What the inbox's routes and pages take."""

from typing import Annotated

from pydantic import AfterValidator, Field

from skills.services import limits
from skills.services.validation.parsing import Strict


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("Write something first.")
    return text.strip().replace("\r\n", "\n")


class TakeRequest(Strict):
    force: bool = Field(False, description="Take it even from another agent.")


class ReplyRequest(Strict):
    text: Annotated[
        str, Field(min_length=1, max_length=limits.MESSAGE_CHARS), AfterValidator(_not_blank)
    ]
    private: bool = Field(False, description="A note, which the customer never gets.")
    message_id: Annotated[str, Field(min_length=1, max_length=limits.MESSAGE_ID_CHARS)] | None = (
        Field(None, description="Your own id for it, which makes a retry safe.")
    )
