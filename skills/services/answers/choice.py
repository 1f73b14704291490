from collections.abc import Sequence

from skills.services.answers.locale import Locale
from skills.services.definition import Option
from skills.services.placeholders import spell
from skills.services.scripts import UNSPACED, is_word_boundary, script_of
from skills.services.text import bare, normalise, occurrences


def names_of(option: Option) -> list[str]:
    """Everything that the option is called, normalised."""
    names = [*(option.label or {}).values(), spell(option.value), *option.synonyms]
    return list(dict.fromkeys(filter(None, map(normalise, names))))


def read_choice(text: str, options: Sequence[Option], locale: Locale) -> int | None:
    """The index of the one option that the text names."""
    text = normalise(text)
    names = [(name, index) for index, option in enumerate(options) for name in names_of(option)]
    found = [
        (start, start + len(name), index)
        for name, index in names
        for start in occurrences(name, text)
        if _is_edge(text, start) and _is_edge(text, start + len(name))
    ]
    chosen, covered_to = set(), 0
    for _, end, index in sorted(found, key=lambda span: (span[0], -span[1])):
        if end > covered_to:
            chosen.add(index)
            covered_to = end
    if chosen:
        return chosen.pop() if len(chosen) == 1 else None
    positions = {str(index + 1): index for index in range(len(options))}
    return positions.get(bare(text))


def _is_edge(text: str, position: int) -> bool:
    return is_word_boundary(text, position) or script_of(text[position]) in UNSPACED
