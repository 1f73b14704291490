"""Markdown in WhatsApp's own marks.

A Markdown parser would also rewrite what only looks like it, such as a customer's `2*3*4`. Here a
mark counts only around whole words, and the text never grows, so it still fits its message.
"""

import re


def _between(mark: str, name: str) -> str:
    sign = re.escape(mark[0])
    words = rf"(?![\s{sign}])(?P<{name}>[^\n]{{1,1000}}?)(?<![\s\\{sign}])"
    # Chinese has no spaces, so only other scripts' letters make a mark part of a word.
    edge = rf"(?:[^\W\u2e80-\u9fff]|{sign})"
    return rf"(?<!{edge}){re.escape(mark)}{words}{re.escape(mark)}(?!{edge})"


_MARKUP = re.compile(
    "|".join(
        [
            r"^```[\w+-]*\n(?P<block>(?s:.*?))\n```$",
            r"(?P<verbatim>`[^`\n]+`|https?://[^\s*<>]+)",
            r"\\(?P<escaped>[-\\*_`~#\[\]<>+.)=|:])",
            r"<(?P<address>https?://[^\s<>]+)>",
            r'!?\[(?P<label>[^\[\]\n]*)\]\((?P<url>(?:[^\s()]|\([^\s()]*\))+)(?: "[^"\n]*")?\)',
            r"^#{1,6} +(?P<heading>\S[^\n]*)",
            _between("***", "both"),
            _between("**", "bold"),
            _between("*", "italic"),
            _between("~~", "struck"),
        ]
    ),
    re.MULTILINE,
)
_MARKS = {"both": "*_{}_*", "bold": "*{}*", "italic": "_{}_", "struck": "~{}~"}


def from_markdown(text: str) -> str:
    return _MARKUP.sub(_convert, text)


def _convert(found: re.Match[str]) -> str:
    kind = str(found.lastgroup)
    content = found[kind]
    if kind == "block":
        return f"```{content}```"
    if kind == "url":
        label = found["label"]
        return content if label in ("", content) else f"{from_markdown(label)} ({content})"
    if kind == "heading":  # it is bold already, and one heading holds no other
        return f"*{from_markdown(content.replace('**', '').lstrip('# ').rstrip())}*"
    return _MARKS[kind].format(from_markdown(content)) if kind in _MARKS else content
