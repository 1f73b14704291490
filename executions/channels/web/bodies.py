"""What a visitor may send, and all that a visitor is ever given."""

from datetime import datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from pydantic import (
    BaseModel,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from skills.services import limits
from skills.services.definition.fields import Language, Scalar, TimeZone
from skills.services.validation.parsing import Strict
from skills.services.validation.sizes import Limit


def _none_if_unknown(value: object, validate: ValidatorFunctionWrapHandler) -> Any:
    """A browser's odd setting, such as `Etc/Unknown`, must not keep its owner from writing."""
    try:
        return validate(value)
    except ValidationError:
        if isinstance(value, str):
            return None
        raise


class VisitorRequest(Strict):
    identity: Annotated[str, Field(max_length=limits.IDENTITY_CHARS)] | None = None


class VisitorToken(BaseModel):
    token: str
    expires_at: datetime


class VisitorMessage(Strict):
    text: Annotated[str, Field(max_length=limits.MESSAGE_CHARS)]
    message_id: Annotated[str, Field(min_length=1, max_length=limits.MESSAGE_ID_CHARS)]
    choice: Scalar | None = None
    in_reply_to: Annotated[str, Field(max_length=limits.MESSAGE_ID_CHARS)] | None = None
    language: Annotated[Language | None, WrapValidator(_none_if_unknown)] = None
    time_zone: Annotated[TimeZone | None, WrapValidator(_none_if_unknown)] = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.choice is None and not self.text.strip():
            raise ValueError("A message needs a text or a choice.")
        return self


class MessageAccepted(VisitorToken):
    """`token` is the same visitor's, renewed."""

    message_id: str


class Rating(Strict):
    message: Annotated[UUID, Field(strict=False), Limit(limits.CODE_CHARS)]
    helpful: bool | None


class ChatChoice(BaseModel):
    label: str
    value: Any


class ChatSource(BaseModel):
    title: str
    url: str | None = None


class ChatMessage(BaseModel):
    id: UUID
    number: int
    sender: Literal["customer", "bot", "agent"] = Field(alias="from")
    text: str
    markdown: str | None = Field(description="To draw in place of `text`, if it is given.")
    choices: list[ChatChoice]
    question_id: str | None
    sources: list[ChatSource]
    language: str | None
    can_be_rated: bool
    helpful: bool | None
    message_id: str | None
    created_at: datetime


class ChatPage(BaseModel):
    results: list[ChatMessage] = Field(max_length=limits.CHAT_PAGE)
    cursor: str
    state: Literal["bot", "waiting", "with_agent", "closed"]
    reply_due: bool
    has_more: bool
    restarted: bool
