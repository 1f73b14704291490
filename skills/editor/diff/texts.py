"""Two texts, compared word by word."""

from dataclasses import dataclass
from typing import Literal

import regex
from rapidfuzz.distance import Levenshtein

Mark = Literal["same", "added", "removed", "skipped"]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# A word stays whole, which keeps Arabic letters joined. Without spaces, each letter is a word.
_WORD = regex.compile(rf"[^\S\n]*(?:[\w--[{_UNSPACED}]]+|\X)", regex.VERSION1)
_MOST_PAIRS = 50_000**2  # aligning takes time in proportion to both texts' words multiplied
_CONTEXT_WORDS = 20


@dataclass(frozen=True)
class Piece:
    mark: Mark
    text: str


def compare_texts(before: str, after: str) -> list[Piece]:
    """In reading order. The middle of a long unchanged stretch is skipped."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    pieces: list[Piece] = []
    done = 0
    for old_start, old_end, new_start, new_end in _edits(old, new):
        pieces += _unchanged(old[done:old_start], after_edit=bool(pieces), before_edit=True)
        pieces += _replaced("".join(old[old_start:old_end]), "".join(new[new_start:new_end]))
        done = old_end
    pieces += _unchanged(old[done:], after_edit=True, before_edit=False)
    return [piece for piece in pieces if piece.text]


def _edits(old: list[str], new: list[str]) -> list[tuple[int, int, int, int]]:
    if len(old) * len(new) > _MOST_PAIRS:
        return [(0, len(old), 0, len(new))]
    edits: list[tuple[int, int, int, int]] = []
    for edit in Levenshtein.opcodes(old, new, score_hint=64):
        if edit.tag == "equal":
            continue
        old_start, new_start = edit.src_start, edit.dest_start
        # One shared word between two edits is chance; a rewritten phrase reads better whole.
        if edits and old_start - edits[-1][1] <= 1:
            old_start, _, new_start, _ = edits.pop()
        edits.append((old_start, edit.src_end, new_start, edit.dest_end))
    return edits


def _replaced(removed: str, added: str) -> list[Piece]:
    """The space that both words carry has not changed."""
    space = " " if removed[:1] == added[:1] == " " else ""
    return [
        Piece("same", space),
        Piece("removed", removed.removeprefix(space)),
        Piece("added", added.removeprefix(space)),
    ]


def _unchanged(words: list[str], *, after_edit: bool, before_edit: bool) -> list[Piece]:
    start, end = _CONTEXT_WORDS * after_edit, len(words) - _CONTEXT_WORDS * before_edit
    if end - start < _CONTEXT_WORDS:
        return [Piece("same", "".join(words))]
    return [
        Piece("same", "".join(words[:start])),
        Piece("skipped", "".join(words[start:end])),
        Piece("same", "".join(words[end:])),
    ]
