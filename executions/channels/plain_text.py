"""Takes Markdown's marks out of a reply, for a channel that would show them.

A parser would also drop the stars of "2*3*4" and renumber lists. This leaves all but plain marks.
"""

import regex

_OPENING = r"(?<![^\s(\[\"'“«])(\*{1,3}|_{1,3}|~~)(?![\s*_])"
_EMPHASIS = _OPENING + r"([^\n]{1,500}?)(?<![\s*_])\1(?![\w*@/])"
_LABEL, _ADDRESS = r"!?\[([^\[\]\n]{0,500})\]", r"((?:[^\s()]|\([^\s()]*\)){1,2000})"
_MARKS = [
    (regex.compile(pattern, regex.MULTILINE), replacement)
    for pattern, replacement in [
        (r"^ {0,3}#{1,6} +", ""),
        (r"^( {0,8})\* ", r"\1- "),
        (rf"{_LABEL}\(\1\)", r"\1"),
        (rf'{_LABEL}\({_ADDRESS}(?: "[^"\n]*")?\)', r"\1 (\2)"),
        (r"<(https?://[^\s<>]+)>", r"\1"),
        (_EMPHASIS, r"\2"),
        (_EMPHASIS, r"\2"),  # one inside another
        (r"\\([*_`#\[\]])", r"\1"),
    ]
]
_CODE = regex.compile(r"^```\w*\n((?s:.*?))\n```$|`([^`\n]+)`", regex.MULTILINE)


def without_markdown(text: str) -> str:
    kept, position = [], 0
    for code in _CODE.finditer(text):
        kept += [_without_marks(text[position : code.start()]), code[1] or code[2] or ""]
        position = code.end()
    return "".join([*kept, _without_marks(text[position:])])


def _without_marks(text: str) -> str:
    for pattern, replacement in _MARKS:
        text = pattern.sub(replacement, text)
    return text
