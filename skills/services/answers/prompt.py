"""What a question's own words say about its answer."""

from dataclasses import dataclass

import regex

from skills.services.answers.tokens import is_question

_SENTENCE_END = regex.compile(r"(?<=[.!?؟])\s|(?<=[。！？\n])")


@dataclass(frozen=True)
class Prompt:
    text: str = ""
    # False for text that was not written in reply, such as an opening message.
    was_asked: bool = True

    @property
    def question(self) -> str:
        """The sentence that asks, without those that explain."""
        sentences = _SENTENCE_END.split(self.text)
        return next(filter(is_question, reversed(sentences)), self.text)


NO_PROMPT = Prompt()
