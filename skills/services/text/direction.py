"""Which way a message runs. The web chat's `languages.js` has the same rule."""

import unicodedata

from skills.services.text.language import base_language

_RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"}


def direction_of(text: str, language: str) -> str:
    """For HTML's `dir`. The language decides for mixed letters, and not the first of them."""
    kinds = {unicodedata.bidirectional(letter) for letter in set(text) if letter.isalpha()}
    if not kinds & {"R", "AL"}:
        return "ltr"
    if "L" not in kinds:
        return "rtl"
    if not language:
        return "auto"
    return "rtl" if base_language(language) in _RIGHT_TO_LEFT else "ltr"
