"""An article in Markdown or in plain text."""

import re
from typing import Any

from skills.import_export.articles.document import Document
from skills.import_export.bundle import place
from skills.import_export.decoding import decode_csv
from skills.import_export.examples import tidy
from skills.import_export.skill_set import File
from skills.import_export.yaml_reading import as_text, parse_yaml
from skills.services import limits
from skills.services.errors import Invalid, Problem

# Without a key on its first line, "---" is a rule across the page.
_FRONT_MATTER = re.compile(
    r"(---[ \t]*\n(?:[ \t]*\n|#.*\n)*+[\w\"' -]++:(?s:.*?)\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
# People write colons and # in a title, and mean them as text.
_BARE_TITLE = re.compile(r"^(title:)[ \t\xa0]+([^\s\"'|>].*)$(?!\n[ \t]+\S)", re.I | re.M)
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
_SENTENCE_ENDS = tuple(".。!！,，،;:：")
_SHORT_LINE = re.compile(r"[^.。,，،]{1,50}")
_TITLE_LINE_CHARS = 120
_HEAD_CHARS = 5_000  # in which a title is looked for
_BYTES_PER_CHAR = 4  # at most, in any encoding


def read_markdown(file: File, warnings: list[Problem]) -> Document:
    return _document(_text(file, warnings), file.name)


def read_text(file: File, warnings: list[Problem]) -> Document:
    return titled_by_first_line(read_markdown(file, warnings))


def titled_by_first_line(document: Document) -> Document:
    """If it has no title, and that line reads like one."""
    first, _, rest = document.text.partition("\n")
    if rest.startswith("\n"):
        stands_apart = len(first) <= _TITLE_LINE_CHARS
    else:  # unless it is the start of a sentence that wraps
        stands_apart = bool(_SHORT_LINE.fullmatch(first)) and not rest[:1].islower()
    is_title = bool(re.match(r"[\w¿¡]", first)) and not first.rstrip().endswith(_SENTENCE_ENDS)
    if not document.title and rest and stands_apart and is_title:
        document.title, document.text = first, rest
    return document


def titled(text: str, title: str = "") -> Document:
    """The heading that opens the text is its title, unless it has another."""
    from markdown_it import MarkdownIt

    tokens = MarkdownIt().parse(text[:_HEAD_CHARS])
    headings = [index for index, token in enumerate(tokens) if token.type == "heading_open"]
    if not headings:
        return Document(title, text)
    opening, inline = tokens[headings[0] : headings[0] + 2]
    parts = (part for part in inline.children or [] if part.type not in ("html_inline", "image"))
    heading = "".join(" " if "break" in part.type else part.content for part in parts).strip()
    start, end = opening.map or (0, 0)
    lines = text.split("\n")
    levels = [tokens[index].tag for index in headings]
    is_main = levels[0] == "h1" and levels.count("h1") == 1
    if start and not is_main:  # it names a section, and not the whole
        return Document(title, text)
    if title and title.casefold() != heading.casefold():
        return Document(title, text)
    around = ("\n".join(part).strip("\n") for part in (lines[:start], lines[end:]))
    return Document(title or heading, "\n\n".join(around).strip())


def _text(file: File, warnings: list[Problem]) -> str:
    too_long = f"This is longer than the limit of {limits.ARTICLE_CHARS:,} characters. Split it."
    if len(file.data) > (limits.ARTICLE_CHARS + 1) * _BYTES_PER_CHAR:
        raise Invalid.at(file.name, too_long)
    text = decode_csv(file, warnings).rstrip("\0\x1a")
    is_binary = len(_CONTROL.findall(text)) > 2 + len(text) / 100
    if is_binary or text.startswith(("%PDF-", "{\\rtf")):
        raise Invalid.at(file.name, "This is not plain text. Save it as text, in UTF-8.")
    if len(text := tidy(text)) > limits.ARTICLE_CHARS:
        raise Invalid.at(file.name, too_long)
    return text


def _document(text: str, name: str) -> Document:
    if not (front_matter := _FRONT_MATTER.match(text)):
        return titled(text.removeprefix("---\n---\n"))
    quoted = _BARE_TITLE.sub(
        lambda m: "{} '{}'".format(m[1], m[2].replace("'", "''")), front_matter[1]
    )
    fields = as_text(parse_yaml(quoted, name)[0])
    if not isinstance(fields, dict):
        raise Invalid.at(f"{name}, line 2", 'Write the front matter as lines of "key: value".')
    fields = {key.casefold(): value for key, value in fields.items()}
    document = titled(text[front_matter.end() :].strip(), _string(fields, name, "title"))
    url = _string(fields, name, "url", "canonical_url")
    # To a site generator, `url` is a path on the site, which would lead a customer nowhere.
    document.url = "" if url.startswith("/") else url
    document.language = _string(fields, name, "language", "lang")
    questions = fields.get("questions") or []
    document.questions = questions if isinstance(questions, list) else [questions]
    if not all(isinstance(question, str) for question in document.questions):
        message = "This must be a list of texts. Put quotes around a question that has a colon."
        raise Invalid.at(place(name, "questions"), message)
    is_draft = _string(fields, name, "draft").lower() in ("true", "yes")
    is_off = _string(fields, name, "enabled").lower() in ("false", "no", "off")
    document.enabled = not (is_draft or is_off)
    return document


def _string(fields: dict[str, Any], name: str, *keys: str) -> str:
    key = next((key for key in keys if fields.get(key)), None)
    if key and not isinstance(fields[key], str):
        raise Invalid.at(place(name, key), "This must be a text. Put quotes around it.")
    return fields[key].strip() if key else ""
