"""An article as its author writes it."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from skills.services import limits
from skills.services.definition.fields import Language
from skills.services.text.normalising import trim
from skills.services.validation.cleaning import clean_text
from skills.services.validation.parsing import Strict


def _filled(text: str) -> str:
    if not (text := trim(clean_text(text).replace("\r\n", "\n"))):
        raise ValueError("This must not be empty.")
    return text


def _one_line(text: str) -> str:
    return " ".join(_filled(text).split())


def _web_address(url: str) -> str | None:
    if not (url := trim(url)):
        return None
    try:
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname)
    except ValueError:
        is_web = False
    if not is_web or " " in url or not url.isprintable():
        raise ValueError("This must be an address that starts with https:// or http://.")
    return url


Title = Annotated[str, Field(max_length=limits.ARTICLE_TITLE_CHARS), AfterValidator(_one_line)]
Markdown = Annotated[str, Field(max_length=limits.ARTICLE_CHARS), AfterValidator(_filled)]
Url = Annotated[str, Field(max_length=limits.ARTICLE_URL_CHARS), AfterValidator(_web_address)]


class ArticleSpec(Strict):
    title: Title
    text: Annotated[Markdown, Field(description="Markdown. It is cut into passages at headings.")]
    url: Annotated[Url | None, Field(description="Where customers can read it.")] = None
    language: Language | None = None
    questions: Annotated[
        list[Title],
        Field(max_length=limits.QUESTIONS_PER_ARTICLE, description="Other ways to ask."),
    ] = []
    enabled: bool = True
