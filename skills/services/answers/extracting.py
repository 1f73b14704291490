"""What a question's `regex` finds inside a text."""

from skills.services.answers.remainder import Remainder
from skills.services.text import patterns
from skills.services.text.scripts import joins_words, script_of


def extracted(pattern: str, text: str, remainders: list[Remainder]) -> str:
    """The one value, if the rest of the text leaves it standing."""
    matches = _whole(pattern, text)
    found = {text[slice(*each.value)] for each in matches}
    spans = [each.whole for each in matches]
    is_answer = len(found) == 1 and any(each.allows_spans(text, spans) for each in remainders)
    return found.pop() if is_answer else ""


def whole_matches(pattern: str, text: str) -> set[str]:
    """The values of the matches that are not cut out of a longer word or number."""
    return {text[slice(*each.value)] for each in _whole(pattern, text)}


def whole_spans(pattern: str, text: str) -> list[tuple[int, int]]:
    """Where those matches are, with what they hold around the group `value`."""
    return [each.whole for each in _whole(pattern, text)]


def _whole(pattern: str, text: str) -> list[patterns.Match]:
    return [
        each
        for each in patterns.matches(pattern, text)
        if each.value[0] < each.value[1]
        and not any(_is_inside_a_run(text, at) for at in each.whole)
    ]


def _is_inside_a_run(text: str, position: int) -> bool:
    """Eight digits out of nine are not the customer's number."""
    if position in (0, len(text)) or joins_words(text[position]):
        return False
    script = script_of(text[position])
    return script is not None and script == script_of(text[position - 1])
