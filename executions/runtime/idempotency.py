"""Tells a repeat of a request from another request that reuses its `message_id`."""

import json
from dataclasses import dataclass

from executions.runtime.store import Repeat
from skills.encryption import checksums, could_be
from skills.services.errors import MessageIdReused

_NO_DETAILS = "none"


@dataclass(frozen=True)
class IdempotencyKey:
    message_id: str | None
    content: str
    details: str = ""  # a button's value or a start's data, as JSON; blank if that is not known

    @classmethod
    def of(cls, message_id: str | None, content: str, details: object = None) -> "IdempotencyKey":
        written = _NO_DETAILS if details is None else json.dumps(details, sort_keys=True)
        return cls(message_id, content, written)

    def require_same_as(self, repeat: Repeat) -> None:
        if repeat.checksum:
            _require(could_be(self._summed(self.content), repeat.checksum))
        else:
            _require(repeat.text == self.content)
        if _NO_DETAILS in (self.details, repeat.details_checksum):
            _require(repeat.details_checksum in ("", self.details))
        elif repeat.details_checksum:
            _require(could_be(self._summed(self.details), repeat.details_checksum))

    def require_retry_of(self, first: "IdempotencyKey") -> None:
        _require(self.content == first.content and first.details in ("", self.details))

    def checksums(self, stored_text: str) -> dict[str, str]:
        """A turn's columns that stand in for what it does not store as it came."""
        needs_sum = self.message_id is not None and stored_text != self.content
        has_details = self.details not in ("", _NO_DETAILS)
        return {
            "checksum": self._checksum(self.content) if needs_sum else "",
            "details_checksum": self._checksum(self.details) if has_details else self.details,
        }

    def _checksum(self, part: str) -> str:
        return checksums(self._summed(part))[0]

    def _summed(self, part: str) -> str:
        return f"{self.message_id}\0{part}"


def _require(is_same: bool) -> None:
    if not is_same:
        raise MessageIdReused(
            "This message_id was already used on this thread, with another text, choice or data."
        )
