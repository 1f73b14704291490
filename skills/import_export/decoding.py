"""Bytes into text, with no guessing."""

import codecs

from skills.import_export.skill_set import File
from skills.services.errors import Invalid

# UTF-32's little-endian mark begins with UTF-16's, so it comes first.
_MARKS = {
    codecs.BOM_UTF32_LE: "UTF-32-LE",
    codecs.BOM_UTF32_BE: "UTF-32-BE",
    codecs.BOM_UTF16_LE: "UTF-16-LE",
    codecs.BOM_UTF16_BE: "UTF-16-BE",
    codecs.BOM_UTF8: "UTF-8",
    "\ufeff".encode("GB18030"): "GB18030",
}
_ADVICE = 'Save it as UTF-8 (in Excel, "CSV UTF-8") and try again.'
_UNSURE = "The file's encoding cannot be told for sure"


def decode(file: File) -> str:
    """The text of a file that is UTF-8, or that names its encoding with a byte-order mark."""
    marked = next((name for mark, name in _MARKS.items() if file.data.startswith(mark)), None)
    encoding = marked or "UTF-8"
    try:
        text = file.data.decode(encoding)
    except UnicodeDecodeError as error:
        line = file.data[: error.start].decode(encoding, "replace").count("\n") + 1
        cause = (
            f"The file is marked as {marked}, but this line is in another encoding or is damaged"
            if marked
            else f"{_UNSURE}: this line is not UTF-8, and there is no byte-order mark"
        )
        raise Invalid.at(f"{file.name}, line {line}", f"{cause}. {_ADVICE}") from None
    if not marked and text[:100].count("\x00") > 2:  # a stray one is dropped later
        cause = "it has zero bytes, as UTF-16 does, but no byte-order mark"
        raise Invalid.at(file.name, f"{_UNSURE}: {cause}. {_ADVICE}")
    return text.lstrip("\ufeff")
