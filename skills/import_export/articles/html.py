"""A web page's own content, as Markdown."""

import re
from contextlib import suppress
from urllib.parse import quote, urljoin, urlsplit

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from markdownify import MarkdownConverter

from skills.import_export.articles.document import DAMAGED, Document
from skills.import_export.articles.markdown import titled
from skills.import_export.decoding import decode, decode_csv
from skills.import_export.skill_set import File
from skills.services.errors import Invalid, Problem
from skills.services.text.language import canonical_tag

_SKIPPED_TAGS = {
    "title", "script", "style", "noscript", "template", "iframe", "object", "svg", "canvas",
    "img", "video", "audio", "input", "select", "textarea", "dialog", "nav", "footer",
}  # fmt: skip
_SKIPPED_ROLES = {
    "navigation", "banner", "contentinfo", "search", "dialog", "menu", "menubar", "complementary",
}  # fmt: skip
# Older pages say the same in an id or a class.
_FURNITURE_NAME = re.compile(
    r"(?:(?:site|page|main|top)[-_]?)?(?:nav|navbar|navigation|menu|footer|sidebar|breadcrumbs?)"
    r"|cookies?[-_](?:banner|bar|notice|consent)|skip[-_]link|headerlink",
    re.IGNORECASE,
)
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]
_CONVERTER = MarkdownConverter(
    heading_style="atx",
    bullets="-",
    table_infer_header=True,
    escape_underscores=False,
    wrap=True,  # with no width, so that the source's line breaks become spaces
    wrap_width=None,
)


def parse_html(file: File) -> Document:
    warnings: list[Problem] = []
    if "\0" in (source := _decoded(file, warnings)):
        raise Invalid.at(file.name, DAMAGED)
    page = BeautifulSoup(source, "lxml")
    base = _attribute(page, "base", "href")
    canonical = _attribute(page, "link[rel~=canonical i]", "href")
    url = _absolute(base, canonical or _attribute(page, 'meta[property="og:url"]', "content"))
    page_title = " ".join(page.title.get_text().split()) if page.title else ""
    content = _content(page, page_title)
    for link in content.find_all("a", href=True):
        link.attrs = {"href": _absolute(urljoin(url, base), str(link["href"]))}
        if not link["href"]:
            link.unwrap()
    text = re.sub(r"\n{3,}", "\n\n", _CONVERTER.convert_soup(content)).strip()
    # A page's <title> often has the site's name in it, so its first heading is better.
    document = titled(text)
    has_sections = not content.h1 and len(content.find_all("h2")) > 1
    if not document.title or (page_title and has_sections):
        document = titled(text, page_title)
    document.url = url if url.startswith("http") else ""
    with suppress(ValueError):
        document.language = canonical_tag(_attribute(page, "html", "lang"))
    document.warnings = [warning.message for warning in warnings]
    return document


def _decoded(file: File, warnings: list[Problem]) -> str:
    """Unicode first: an editor that saves a page as UTF-8 leaves its declaration as it was."""
    with suppress(Invalid):
        return decode(file)
    declared = EncodingDetector.find_declared_encoding(file.data, is_html=True) or ""
    wider = {"iso-8859-1": "cp1252", "gb2312": "gb18030"}  # as browsers take these names
    with suppress(LookupError, UnicodeError):
        return file.data.decode(wider.get(declared, declared))
    return decode_csv(file, warnings)


def _content(page: BeautifulSoup, page_title: str) -> Tag:
    _remove(page.find_all(lambda t: t.name in _SKIPPED_TAGS or t.get("role") in _SKIPPED_ROLES))
    main = page.select_one("main:not([hidden]), [role=main]")
    articles = (main or page).find_all("article")
    is_one_article = len(articles) == 1 and articles[0].h1
    # Not the <body>: where a page has no such tag, lxml may leave its content in the <head>.
    content = articles[0] if is_one_article else main or page
    if content is page:
        _remove(
            [
                tag
                for tag in content.select("header, aside, #header")
                if _is_the_sites(tag, content, page_title)
            ]
        )
    _remove([tag for tag in content.find_all(True) if _is_named_furniture(tag)])
    # The answers of an FAQ are often folded away under their questions, which say so.
    panels = {str(tag["aria-controls"]) for tag in content.select("[aria-controls]")}
    _remove([tag for tag in content.find_all(_is_hidden) if not _unfolds(tag, panels)])
    for question in content.select("summary, dt, button[aria-controls], button[aria-expanded]"):
        is_heading = question.find(_HEADINGS) or question.find_parent(_HEADINGS)
        question.name = "span" if is_heading else "h3"
    for answer in content.find_all("dd"):
        answer.name = "div"
    _remove([button for button in content.find_all("button") if not button.find_parent(_HEADINGS)])
    for table in content.select("table:has(h1, h2, h3, table)"):  # it only lays the page out
        cells = table.select("tr, td, th")
        for tag in [table, *(cell for cell in cells if cell.find_parent("table") is table)]:
            tag.name = "div"
    return content


def _is_the_sites(tag: Tag, page: Tag, page_title: str) -> bool:
    """A header or an aside, unless it is in an article or has the page's only main heading."""
    heading = " ".join(tag.h1.get_text().split()) if tag.h1 else ""
    names_the_site = heading != page_title and page_title.endswith(heading)  # "Returns | Acme"
    has_title = heading and not names_the_site and len(page.find_all("h1", limit=2)) == 1
    return not has_title and not tag.find_parent(["article", "section"])


def _is_named_furniture(tag: Tag) -> bool:
    names = [*tag.get_attribute_list("class"), *tag.get_attribute_list("id")]
    is_named = any(_FURNITURE_NAME.fullmatch(name) for name in names)
    return is_named and tag.name not in [*_HEADINGS, "section"] and not tag.h1


def _is_hidden(tag: Tag) -> bool:
    return tag.has_attr("hidden") or bool(_HIDDEN.search(str(tag.get("style", ""))))


def _unfolds(tag: Tag, panels: set[str]) -> bool:
    is_panel = tag.get("id") in panels or tag.get("role") in ("region", "tabpanel")
    names = " ".join(tag.get_attribute_list("class")).lower()
    is_named = any(word in names for word in ("answer", "accordion", "collapse", "panel"))
    return is_panel or is_named or tag.get("hidden") == "until-found"


def _remove(tags: list[Tag]) -> None:
    for tag in tags:
        tag.extract()


def _attribute(page: BeautifulSoup, selector: str, name: str) -> str:
    tag = page.select_one(f"{selector}[{name}]")
    return str(tag[name]).strip() if tag else ""


def _absolute(base: str, link: str) -> str:
    """Empty unless a customer could follow it from a chat."""
    with suppress(ValueError):
        address = urljoin(base, link.strip())
        parts = urlsplit(address)
        is_web = parts.scheme in ("http", "https") and parts.hostname
        if link and not link.startswith("#") and (is_web or parts.scheme in ("mailto", "tel")):
            return re.sub(r"[\s()<>]", lambda found: quote(found[0]), address)
    return ""
