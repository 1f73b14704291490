"""An answer as a list of words, numerals and symbols."""

from typing import NamedTuple

import regex

from skills.services.text.normalising import normalise, plain
from skills.services.text.scripts import UNSPACED, is_word_boundary

UNSPACED_CLASS = "".join(rf"\p{{sc={script}}}" for script in sorted(UNSPACED))
LETTERS = rf"[\p{{L}}--[{UNSPACED_CLASS}]][\p{{L}}\p{{M}}--[{UNSPACED_CLASS}]]*+"
_PIECE = regex.compile(
    rf"""
      (?P<numeral> (?:(?<![\p{{Latin}}0-9-])[-+])? (?:(?<![^\s+\p{{Sc}}-])[.,]|٫)?
                   [0-9]++ (?:[.,:/٫٬،][0-9]++)*+ )
    | (?P<word> {LETTERS} (?:'{LETTERS})*+ )
    | (?P<pause> [.,;:!?\n¡¿،؛؟。] | (?<=\s)-+(?=\s) )
    | (?P<hyphen> (?<=\w)[-_](?=\w) )
    | [\s\p{{Ps}}\p{{Pe}}\p{{Pi}}\p{{Pf}}"'`*_~、]
    | (?P<other> \p{{L}}\p{{M}}*+ | \S )
    """,
    regex.V1 | regex.VERBOSE,
)
_EMOJI_STYLE = regex.compile(r"[\p{Variation_Selector}\p{Emoji_Modifier}\u20e3]")
_QUESTION_MARK = regex.compile("[?¿؟❓❔⁉‽]")
_DASH = regex.compile(r"[\u2010-\u2015\u2212]")


class Token(NamedTuple):
    text: str
    clause: int
    # Part of one written word with the token before it: "XL" in "2XL", "free" in "sugar-free".
    glued: bool

    @property
    def is_numeral(self) -> bool:
        return self.text[-1].isdecimal()


def tokenise(text: str) -> list[Token]:
    """Normalised. Punctuation only ends clauses, and a numeral keeps its sign and separators."""
    text = "\n".join(map(normalise, text.splitlines()))
    text = _DASH.sub("-", _EMOJI_STYLE.sub("", text))
    tokens: list[Token] = []
    clause, touching = 0, ""
    for piece in _PIECE.finditer(text):
        match piece.lastgroup:
            case "numeral" | "word":
                glued = bool(touching) and not is_word_boundary(touching + piece[0][0], 1)
                tokens.append(Token(piece[0], clause, glued))
                touching = piece[0][-1]
                continue
            case "hyphen":
                continue
            case "other":
                tokens.append(Token(piece[0], clause, False))
            case "pause":
                clause += 1
        touching = ""
    return tokens


def words_of(text: str) -> tuple[str, ...]:
    return tuple(token.text for token in tokenise(text))


def is_question(text: str) -> bool:
    return _QUESTION_MARK.search(plain(text)) is not None
