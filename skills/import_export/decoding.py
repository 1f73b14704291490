"""Bytes into text."""

import json

from charset_normalizer import from_bytes

from skills.import_export.skill_set import File
from skills.services import limits
from skills.services.errors import Invalid, Problem

# Excel saves plain CSV in these, for Western European languages, Arabic and Chinese.
_CODE_PAGES = ["cp1252", "cp1256", "gb18030"]
_GB18030_MARK = "\ufeff".encode("gb18030")
_ADVICE = 'save it as UTF-8 (in Excel, "CSV UTF-8") and try again.'


def decode(file: File) -> str:
    """The text of a file in a Unicode encoding."""
    encoding = "gb18030" if file.data.startswith(_GB18030_MARK) else json.detect_encoding(file.data)
    try:
        return file.data.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(encoding, "replace").count("\n") + 1
        message = f"This line is damaged or in an unknown encoding. Check it, then {_ADVICE}"
        raise Invalid.at(f"{file.name}, line {line}", message) from None


def decode_csv(file: File, warnings: list[Problem]) -> str:
    """Unicode is tried first, because the detector takes some valid UTF-8 for a code page."""
    try:
        return decode(file)
    except Invalid:
        # Plain ASCII lines tell the detector nothing, and many of them mislead it.
        lines = [line for line in file.data.splitlines() if not line.isascii()]
        guess = from_bytes(b"\n".join(lines), cp_isolation=_CODE_PAGES).best()
        valid_utf8 = sum(line.decode(errors="ignore").encode() == line for line in lines)
        is_damaged = 2 * valid_utf8 >= len(lines) or json.detect_encoding(file.data) != "utf-8"
        if is_damaged or guess is None:
            raise
    sample = lines[0].decode(guess.encoding)[:80]
    message = f'This file was read as {guess.encoding}, which gives "{sample}".'
    warnings.append(Problem(file.name, f"{message} If that is wrong, {_ADVICE}"))
    return file.data.decode(guess.encoding)


def most_values_in(text: str) -> int:
    """For JSON or YAML. Real files are far from so dense, and each value costs time and memory."""
    return max(limits.JSON_VALUES, len(text) // limits.IMPORT_CHARS_PER_VALUE)
