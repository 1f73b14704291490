"""Which language a message is in: by its script, its everyday words, and py3langid.

A library alone takes "refund pls" for German, so it is asked only about sentences, without their
names, and its answer is weighed by what is to be expected.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

import regex

from skills.services.text.caching import built_once
from skills.services.text.normalising import normalise, plain
from skills.services.text.scripts import KANA, UNSPACED, prose, script_group, script_of
from skills.services.text.tables import table_beside

if TYPE_CHECKING:
    from py3langid.langid import LanguageIdentifier

_CHARS_READ = 600
_SENTENCE, _LONG_SENTENCE = 3, 6  # in words
_JAPANESE_WITHOUT_KANA = 8  # characters, at most
# The share of the odds that the best language needs: in a sentence, and in fewer words.
_LIKELY, _CERTAIN = 0.6, 0.8
# What the odds are multiplied by: for a language that is expected or rare, and for each word.
_EXPECTED, _RARE, _EVERYDAY_WORD = 3, 0.05, 2.5
_OWN_LETTER = 4  # counts as this many everyday words
_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M}]*(?:['’][\p{L}\p{M}]+)*")


def detect_language(
    text: str, expected: Sequence[str], *, is_first: bool, is_in_flow: bool = False
) -> str | None:
    """None if it is too short to judge. `expected` begins with the language in use.

    A thread's first message needs less, since there is no language to keep.
    """
    words = _words_by_script(text)
    latin = words.pop("Latin", [])
    if is_in_flow and sum(word.lower() not in _tables().in_names for word in latin) < _SENTENCE:
        latin = []  # "in los angeles" is an answer to some question, and no Spanish
    if not words:
        return _latin_language(latin, expected, is_first)
    script = max(words, key=lambda script: _length(words[script], script))
    # Every language writes brands in Latin letters, so those count only as a longer sentence.
    is_stray = bool(latin) and len("".join(words[script])) == 1
    if is_stray or len(_without_names(latin)) > _length(words[script], script) + 1:
        in_latin = _latin_language(latin, expected, is_first=False)
        if in_latin or is_stray:
            return in_latin
    if is_in_flow and len(words[script]) < _SENTENCE:
        return None
    return _language_in(script, words[script], expected)


def _latin_language(typed: list[str], expected: Sequence[str], is_first: bool) -> str | None:
    words = _without_names(typed)
    telling = set(map(_key, words)) - _tables().borrowed
    # A name lengthens a sentence, but does not make one.
    is_sentence = len(telling) >= 2 and len(typed) >= _SENTENCE
    if not is_sentence and not (is_first and words):
        return None
    counts = Counter({tag: len(telling & its) for tag, its in _tables().everyday.items()})
    english, others = counts["en"], max(counts[tag] for tag in counts if tag != "en")
    if english > max(others, 1, len(telling) / 2):
        return "en"
    usual = _usual("Latin", expected) if is_first else None
    if not is_sentence and english == len(telling):
        return usual
    # German writes its nouns as names, so names are left out only where there is enough else.
    found = _likely(words if len(words) >= _SENTENCE else typed, "Latin", expected, counts)
    may_be_a_product = found == "en" and not english and len(telling) < _LONG_SENTENCE
    return usual if found is None or (may_be_a_product and not is_first) else found


def _language_in(script: str, words: list[str], expected: Sequence[str]) -> str | None:
    usual = _usual(script, expected)
    if script == "Han":
        if not KANA.isdisjoint(map(script_of, "".join(words))):
            return "ja"
        return "zh" if usual == "ja" and len(words) > _JAPANESE_WITHOUT_KANA else usual
    if len(words) < _SENTENCE and _script_for(expected[0]) == script:
        return usual
    typed = set("".join(words).lower())
    own = Counter({tag: _OWN_LETTER for tag, its in _tables().letters.items() if typed & its})
    return _likely(words, script, expected, own) or usual


def _likely(
    words: list[str], script: str, expected: Sequence[str], everyday: Counter[str]
) -> str | None:
    def weight(tag: str) -> float:
        is_expected = tag in expected or tag == _tables().languages[script][0]
        prior = _EXPECTED if is_expected else 1 if tag in _tables().common else _RARE
        return prior * math.pow(_EVERYDAY_WORD, min(everyday[tag], _LONG_SENTENCE))

    odds: dict[str, float] = {
        tag: chance * weight(tag)
        for tag, chance in _identifier().rank(" ".join(words).lower())
        if (len(tag) == 2 or tag in expected) and _script_for(tag) == script  # and no dialects
    }
    best = max(odds, key=odds.__getitem__)
    needed = _LIKELY if len(words) >= _SENTENCE else _CERTAIN
    return best if odds[best] > needed * sum(odds.values()) else None


def _usual(script: str, expected: Sequence[str]) -> str | None:
    """What the script means when nothing else tells."""
    first = None if script == "Other" else _tables().languages[script][0]
    return next((tag for tag in expected if _script_for(tag) == script), first)


def _script_for(language: str) -> str:
    return _tables().scripts.get(language, "Latin")


def _words_by_script(text: str) -> dict[str, list[str]]:
    words = defaultdict(list)
    for word in _LETTERS.findall(" ".join(prose(plain(text[:_CHARS_READ])))):
        if word.isascii():
            words["Latin"].append(word)
            continue
        # Arabic writes its article onto a brand: الAirPods.
        for script, letters in groupby(word, _script_of_letter):
            words[script].append("".join(letters))
    return words


def _script_of_letter(letter: str) -> str:
    script = script_group(script_of(letter) or "Latin")
    return script if script in _tables().languages else "Other"


def _length(words: list[str], script: str) -> float:
    """In words. Chinese has about three characters to two of them."""
    return len(words) / 1.5 if script in UNSPACED else len(words)


def _without_names(words: list[str]) -> list[str]:
    """A name has a capital that the sentence does not explain, and is no everyday word."""
    is_shouted = all(word.isupper() for word in words)
    is_name = [
        not (is_shouted or word.islower() or _key(word) in _tables().known) for word in words
    ]
    if len(words) > 1 and words[0][1:].islower() and not is_name[1]:
        is_name[0] = False
    for before, after in pairwise([at for at in range(len(words)) if is_name[at]]):
        if _tables().in_names.issuperset(words[before + 1 : after]):  # Lord of the Rings
            is_name[before:after] = [True] * (after - before)
    return [word for word, skipped in zip(words, is_name, strict=True) if not skipped]


def _key(word: str) -> str:
    return normalise(word).replace("'", "")


class _Tables:
    def __init__(self) -> None:
        data = table_beside(__file__, "detecting.toml")
        self.languages: dict[str, list[str]] = data["scripts"]
        self.scripts: dict[str, str] = {
            tag: script for script, tags in self.languages.items() for tag in tags
        }
        self.common = frozenset(data["common"])
        self.borrowed = frozenset(data["borrowed"].split())
        self.in_names = frozenset(data["in_names"].split())
        self.everyday = {tag: frozenset(words.split()) for tag, words in data["everyday"].items()}
        self.letters = {tag: frozenset(letters) for tag, letters in data["letters"].items()}
        self.known = self.borrowed.union(*self.everyday.values())


@cache
def _tables() -> _Tables:
    return _Tables()


@built_once
def _identifier() -> "LanguageIdentifier":
    """Loaded when first needed, so a worker that hears only plain English stays small."""
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
