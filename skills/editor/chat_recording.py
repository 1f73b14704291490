"""A test chat as a saved test."""

from collections.abc import Iterator

from skills.editor.chat import TestChat
from skills.models import Skill
from skills.services.saved_tests.recording import RecordedTurn, Recording, record_turns
from skills.services.text.masking import MASK


def record_chat(test_chat: TestChat, skill: Skill) -> Recording:
    return record_turns(_happened(test_chat, skill))


def _happened(test_chat: TestChat, skill: Skill) -> Iterator[RecordedTurn]:
    for turn in test_chat.turns:
        sent = turn.turn_input.message.model_dump(exclude={"layers", "in_reply_to"})
        if turn.turn_input.starts_flow:
            sent["start"] = {"skill": skill.slug}
        yield RecordedTurn(
            {"text": MASK} if turn.has_secret else sent, turn.turn_input.now, turn.events, turn.seen
        )
