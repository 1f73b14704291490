"""Which examples to keep, when there are more than a skill may have."""

from collections.abc import Sequence

from skills.services import limits
from skills.services.errors import Problem
from skills.services.text.normalising import bare


def within_limit(
    kept: Sequence[str], more: Sequence[str], name: str, place: str, warnings: list[Problem]
) -> list[str]:
    """All of `kept`, and then a varied choice of `more`, in their own order."""
    room = max(0, limits.EXAMPLES_PER_SKILL - len(kept))
    if len(more) <= room:
        return [*kept, *more]
    message = (
        f'"{name}" would have {len(kept) + len(more):,} examples, and a skill may have '
        f"{limits.EXAMPLES_PER_SKILL}. A varied choice was kept, and {len(more) - room:,} left out."
    )
    warnings.append(Problem(place, message))
    chosen: set[str] = set()
    for texts in _by_novelty(kept, more):
        chosen.update(_evenly_spaced(texts, room - len(chosen)))
    return [*kept, *(text for text in more if text in chosen)]


def _by_novelty(kept: Sequence[str], more: Sequence[str]) -> list[list[str]]:
    """Those that bring a new word, then other new sentences, then repeats. Each is sorted."""
    sentences = set(map(bare, kept))
    words = {word for sentence in sentences for word in sentence.split()}
    groups: list[list[str]] = [[], [], []]
    for sentence, text in sorted((bare(text), text) for text in more):
        groups[2 if sentence in sentences else words.issuperset(sentence.split())].append(text)
        sentences.add(sentence)
        words.update(sentence.split())
    return groups


def _evenly_spaced(texts: list[str], count: int) -> list[str]:
    return texts if count >= len(texts) else [texts[n * len(texts) // count] for n in range(count)]
