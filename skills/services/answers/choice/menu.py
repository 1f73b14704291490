"""A question's options, as the things that a customer may call them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property

from skills.services.answers.choice.position import Labels, digits_in
from skills.services.answers.lexicon import Lexicon, Phrase, table_language, without_article
from skills.services.answers.locale import Locale
from skills.services.answers.prompt import Prompt
from skills.services.answers.remainder import Remainder, Topic
from skills.services.answers.tokens import tokenise, words_of
from skills.services.definition import Option
from skills.services.flow.placeholders import to_text
from skills.services.text.normalising import normalise
from skills.services.text.spellings import Typed, unhyphenated

# Inside a sentence a name is known by this many tokens, which bounds the work at each of them.
_LONGEST_NAME = 60


def written_names(option: Option) -> list[str]:
    """Everything that the option is called, as its author wrote it."""
    return [*(option.label or {}).values(), to_text(option.value), *option.synonyms]


def names_of(option: Option) -> list[str]:
    """The same normalised, and "e-mail" as "email" too."""
    names = [normalise(name) for name in written_names(option)]
    return list(dict.fromkeys(filter(None, [*names, *map(unhyphenated, names)])))


class Menu:
    def __init__(self, options: Sequence[Option], locale: Locale, prompt: Prompt) -> None:
        self.options, self.locale, self.prompt = options, locale, prompt
        self.language = table_language(locale)
        self.captions = [_captions_of(option) for option in options]
        self.labels: list[Labels] = [list(map(tokenise, each)) for each in self.captions]
        self.names = self._typed_names()

    @cached_property
    def phrases(self) -> list[list[Phrase]]:
        return [list(map(words_of, its_names)) for its_names in self.names]

    @cached_property
    def all_have_digits(self) -> bool:
        return all(map(digits_in, self.labels))

    @cached_property
    def lexicon(self) -> Lexicon[set[int]]:
        """Each name without its articles, and who bears it."""
        bearers: dict[Phrase, set[int]] = defaultdict(set)
        for index, phrases in enumerate(self.phrases):
            for phrase in filter(None, phrases):
                bearers[tuple(map(without_article, phrase[:_LONGEST_NAME]))].add(index)
        return Lexicon(bearers)

    def remainder(self, topic: Topic, prompt: Prompt) -> Remainder:
        """A question may list its options, but part of another one's name is a further value."""
        words = (word for phrases in self.phrases for phrase in phrases for word in phrase)
        return Remainder(topic, self.language, prompt, never_echoed=words)

    def the_one(self, indexes: Iterable[int], text: str) -> int | None:
        """Of options whose names normalise alike, the marks that were typed may tell one."""
        names = {index: written_names(self.options[index]) for index in indexes}
        best = Typed(text).best_spelt(names)
        return min(best) if len(best) == 1 else None

    def _typed_names(self) -> list[list[str]]:
        """Among Grade 5 to 9, "4" is not the option whose hidden value happens to be 4."""
        shown = [set(map(str, digits_in(each))) for each in self.labels]
        positions = {str(index + 1) for index in range(len(shown))} if any(shown) else set()
        return [
            [
                name
                for name in names_of(option)
                if name not in positions or name in numbers or name != to_text(option.value)
            ]
            for option, numbers in zip(self.options, shown, strict=True)
        ]


def _captions_of(option: Option) -> list[str]:
    shown = option.label.values() if option.label else [to_text(option.value)]
    return list(filter(None, map(normalise, shown)))
