"""A customer's message, with what the host sends along."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from skills.services import limits
from skills.services.definition.fields import Language, Region, Scalar, TimeZone
from skills.services.validation.parsing import Strict
from skills.services.validation.sizes import Limit


def _intent_is_text(classification: dict[str, Any]) -> dict[str, Any]:
    if not isinstance(classification.get("intent"), str | None):
        raise ValueError('Its "intent" must be a string or null.')
    return classification


def _null_is_empty(value: object) -> object:
    return {} if value is None else value


Data = Annotated[
    dict[str, Any],
    BeforeValidator(_null_is_empty, json_schema_input_type=dict[str, Any] | None),
    Limit(limits.DATA_KEYS),
]
Classification = Annotated[Data, AfterValidator(_intent_is_text)]
_LayerRef = Annotated[str, Limit(limits.LAYER_REF_CHARS)]


class HostLayer(Strict):
    text: Annotated[str, Limit(limits.LAYER_CHARS)]
    source_refs: Annotated[list[_LayerRef], Limit(limits.LAYER_REFS)] = []


class HostLayers(Strict):
    crisis: HostLayer | None = None
    soul: HostLayer | None = None
    context: HostLayer | None = None
    kb: HostLayer | None = None
    corrections: HostLayer | None = None


class Utterance(Strict):
    """All of a message that does not concern a thread."""

    text: Annotated[str, Field(max_length=limits.MESSAGE_CHARS)]
    language: Language | None = None
    region: Region | None = None
    time_zone: TimeZone | None = None
    classification: Classification = {}
    context: Data = {}
    layers: HostLayers | None = None

    @property
    def intent(self) -> str | None:
        intent: str | None = self.classification.get("intent")
        return intent


class Message(Utterance):
    choice: Scalar | None = None  # the value of the button that was pressed
    in_reply_to: Annotated[str, Field(max_length=limits.MESSAGE_ID_CHARS)] | None = None
