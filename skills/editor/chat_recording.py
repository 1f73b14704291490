"""A test chat as a saved test."""

from collections.abc import Iterator

from skills.editor.rehearsal import Rehearsal
from skills.models import Skill
from skills.services.masking import MASK
from skills.services.saved_tests.recording import Happened, Recording, record_turns


def record_chat(rehearsal: Rehearsal, skill: Skill) -> Recording:
    return record_turns(_happened(rehearsal, skill))


def _happened(rehearsal: Rehearsal, skill: Skill) -> Iterator[Happened]:
    for turn in rehearsal.turns:
        sent = turn.cue.message.model_dump(exclude={"layers", "in_reply_to"})
        if turn.cue.starts_flow:
            sent["start"] = {"skill": skill.slug}
        yield Happened(
            {"text": MASK} if turn.has_secret else sent, turn.cue.now, turn.events, turn.seen
        )
