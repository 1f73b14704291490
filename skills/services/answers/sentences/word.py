from dataclasses import dataclass

from skills.services.answers.sentences.tags import Tag, Tags
from skills.services.answers.things import Thing
from skills.services.text.scripts import UNSPACED, script_of


@dataclass
class Word:
    text: str  # normalised
    typed: str
    start: int
    end: int
    pause: int  # how many punctuation marks come before it
    sentence: int
    glued: bool = False  # written as one with the word before it: "Jean-Luc", "5pm"
    is_capitalised: bool = False  # other than for starting a sentence
    is_name: bool = False  # for sure, whatever else it could mean
    tags: Tags = frozenset()
    phrase: range = range(0)  # the words that have its tags with it
    thing: Thing | None = None

    def has(self, *tags: Tag) -> bool:
        return not self.tags.isdisjoint(tags)

    @property
    def has_capital(self) -> bool:
        return self.typed != self.typed.lower()

    @property
    def is_numeral(self) -> bool:
        return self.text[-1:].isdecimal()

    @property
    def is_number(self) -> bool:
        return self.is_numeral or Tag.NUMBER_WORD in self.tags

    @property
    def is_unknown(self) -> bool:
        return not self.tags and self.text[:1].isalpha()

    @property
    def is_unspaced(self) -> bool:
        return script_of(self.typed[0]) in UNSPACED


NO_WORD = Word("", " ", 0, 0, -1, -1)
