"""Which language a message is in, and which translation of a text to use."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import regex

from skills.services.text.scripts import UNSPACED, script_of

# A script's first language is the one it means, unless the default language is written in it.
_LANGUAGES_BY_SCRIPT = {
    "Latin": ["en"],
    "Arabic": ["ar", "fa", "ur", "ps", "sd", "ug", "ckb"],
    "Han": ["zh", "ja", "yue"],
    "Hangul": ["ko"],
    "Cyrillic": ["ru", "uk", "be", "bg", "mk", "sr", "kk", "ky", "mn", "tg"],
    "Hebrew": ["he", "yi"],
    "Greek": ["el"],
    "Thai": ["th"],
    "Devanagari": ["hi", "mr", "ne"],
    "Other": [
        "",
        "am",
        "bn",
        "gu",
        "hy",
        "ka",
        "km",
        "kn",
        "lo",
        "ml",
        "my",
        "pa",
        "si",
        "ta",
        "te",
    ],
}
_SCRIPT_BY_LANGUAGE = {
    language: script for script, languages in _LANGUAGES_BY_SCRIPT.items() for language in languages
}
LANGUAGE_NAMES = {
    "ar": "Arabic", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "fa": "Persian", "fr": "French", "he": "Hebrew", "hi": "Hindi", "id": "Indonesian",
    "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "pl": "Polish",
    "pt": "Portuguese", "ru": "Russian", "sv": "Swedish", "th": "Thai", "tr": "Turkish",
    "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
_KANA = {"Hiragana", "Katakana"}
_WORDS_TO_CHANGE_LANGUAGE = 3

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8}){0,3}")
_UNSPACED_CLASS = "".join(rf"\p{{scx={script}}}" for script in sorted(UNSPACED))
_WORD = regex.compile(rf"[{_UNSPACED_CLASS}]|[^\s{_UNSPACED_CLASS}]+")
_NOT_PROSE = re.compile(r"\d|\w@\w|://|www\.|[a-z]\.[a-z]{2,6}\b", re.IGNORECASE)


def canonical_tag(tag: str) -> str:
    """`pt_br` as `pt-BR`."""
    lowered = tag.strip().lower().replace("_", "-")
    if not _TAG.fullmatch(lowered):
        raise ValueError('This must be a language tag, such as "en" or "pt-BR".')
    first, *rest = lowered.split("-")
    cased = (p.upper() if len(p) == 2 else p.title() if len(p) == 4 else p for p in rest)
    return "-".join([first, *cased])


def base_language(tag: str) -> str:
    return tag.partition("-")[0]


def language_name(tag: str) -> str:
    name = LANGUAGE_NAMES.get(base_language(tag))
    return f"{name} ({tag})" if name else f"the language tagged {tag}"


def language_of(
    text: str, current: str | None, default: str, spoken: Sequence[str], *, is_in_flow: bool
) -> str:
    """The language to answer in. `current` is the thread's, and an empty `spoken` means any."""
    kept = current or default
    found = after_rejected_answer(text, kept, default) if is_in_flow else detect(text, default)
    return found if found and (not spoken or found in spoken) else kept


def detect(text: str, default_language: str) -> str | None:
    """The language that the script with most letters means; None if it tells nothing."""
    words = _prose(text)
    if (script := _main_script(words)) is None:
        return None
    has_kana = script == "Han" and not _KANA.isdisjoint(map(script_of, "".join(words)))
    if has_kana and base_language(default_language) != "ja":
        return "ja"
    if _script_for(default_language) == script:
        return default_language
    return _LANGUAGES_BY_SCRIPT.get(script, [""])[0] or None


def main_script(text: str) -> str | None:
    """The script with most letters, leaving out addresses and codes."""
    return _main_script(_prose(text))


def script_group(script: str) -> str:
    return "Han" if script in _KANA else script


def after_rejected_answer(text: str, current: str, default_language: str) -> str:
    """Inside a flow, only a sentence in another script changes the language."""
    if len(_prose(text)) < _WORDS_TO_CHANGE_LANGUAGE:
        return current
    found = detect(text, default_language)
    return found if found and _script_for(found) != _script_for(current) else current


def resolve(text: Mapping[str, str], language: str, default_language: str) -> str:
    """The best translation there is. A blank one counts as missing."""
    wanted = (
        language, base_language(language), default_language, base_language(default_language), "en"
    )  # fmt: skip
    return next((text[tag] for tag in (*wanted, *sorted(text)) if text.get(tag, "").strip()), "")


def _script_for(language: str) -> str:
    return _SCRIPT_BY_LANGUAGE.get(base_language(language), "Latin")


def _prose(text: str) -> list[str]:
    """The words, less addresses, links and codes. Without spaces, each character is one."""
    return [
        word
        for word in _WORD.findall(text)
        if word.isalpha() or (any(map(str.isalpha, word)) and not _NOT_PROSE.search(word))
    ]


def _main_script(words: list[str]) -> str | None:
    scripts = filter(None, map(script_of, filter(str.isalpha, "".join(words))))
    return next((script for script, _ in Counter(map(script_group, scripts)).most_common(1)), None)
