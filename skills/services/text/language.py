"""Which language to answer a message in, and which translation of a text to use."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

from skills.services.text.detecting import detect_language
from skills.services.text.scripts import prose, script_group, script_of

LANGUAGE_NAMES = {
    "ar": "Arabic", "de": "German", "el": "Greek", "en": "English", "es": "Spanish",
    "fa": "Persian", "fr": "French", "he": "Hebrew", "hi": "Hindi", "id": "Indonesian",
    "it": "Italian", "ja": "Japanese", "ko": "Korean", "nl": "Dutch", "pl": "Polish",
    "pt": "Portuguese", "ru": "Russian", "sv": "Swedish", "th": "Thai", "tr": "Turkish",
    "uk": "Ukrainian", "ur": "Urdu", "vi": "Vietnamese", "zh": "Chinese",
}  # fmt: skip
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{1,8}){0,3}")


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
    """`current` is the thread's language, and an empty `spoken` means any.

    In doubt, and for a language that is not spoken, the thread keeps the one that it has.
    """
    expected = [default, *spoken]
    if current and (not spoken or base_language(current) in map(base_language, expected)):
        expected.insert(0, current)
    bases = list(map(base_language, expected))
    found = detect_language(text, bases, is_first=current is None, is_in_flow=is_in_flow)
    if found in bases:
        return expected[bases.index(found)]
    return found if found and not spoken else expected[0]


def main_script(text: str) -> str | None:
    """The script with most letters, leaving out addresses and codes."""
    scripts = filter(None, map(script_of, filter(str.isalpha, "".join(prose(text)))))
    return next((script for script, _ in Counter(map(script_group, scripts)).most_common(1)), None)


def resolve(text: Mapping[str, str], language: str, default_language: str) -> str:
    """The best translation there is. A blank one counts as missing."""
    wanted = (
        language, base_language(language), default_language, base_language(default_language), "en"
    )  # fmt: skip
    return next((text[tag] for tag in (*wanted, *sorted(text)) if text.get(tag, "").strip()), "")
