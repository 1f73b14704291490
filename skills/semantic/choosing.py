"""Which embedding model a specialist's examples and articles need, and which one serves it."""

from collections.abc import Iterable
from functools import lru_cache

import regex

from skills.models import Specialist
from skills.models.article import stored_index
from skills.semantic.encoders import (
    default_encoder,
    encoder_in,
    encoder_with_id,
    is_automatic,
    model_folder,
    models_in_use,
)
from skills.semantic.encoders.model_folder import MULTILINGUAL, ModelFolder
from skills.services.knowledge.rows import Document
from skills.services.matcher.meaning.encoder import Encoder
from skills.services.matcher.meaning.rows import Example
from skills.services.text.language import base_language, language_of

# Among many English examples, one or two may be misjudged, or be a "gracias".
_ENOUGH_FOREIGN, _ENOUGH_FOREIGN_SHARE = 5, 0.02
_NOT_LATIN = regex.compile(r"[\p{L}--\p{Latin}]", regex.V1)


def model_for(rows: list[Example], multilingual_articles: bool = False) -> ModelFolder | None:
    """The model that these examples should be read with, whether or not it is here yet."""
    examples = [row.text for row in rows if row.skills and not row.is_term]
    if is_automatic() and (multilingual_articles or _are_multilingual(examples)):
        return model_folder(MULTILINGUAL)
    return next(iter(models_in_use()), None)


def encoder_for(rows: list[Example], multilingual_articles: bool = False) -> Encoder | None:
    """The best that this machine has for these examples."""
    wanted = model_for(rows, multilingual_articles)
    return (encoder_in(wanted) if wanted else None) or default_encoder()


def has_multilingual_articles(specialist: Specialist) -> bool:
    """As they were last indexed."""
    return stored_index(specialist).filter(wants_multilingual=True).exists()


def are_articles_multilingual(documents: list[Document]) -> bool:
    questions = [question for document in documents for question in document.questions]
    foreign = (each.source.title for each in documents if base_language(each.language) != "en")
    return _are_enough(foreign, len(documents)) or _are_multilingual(questions)


def encoder_of(specialist: Specialist) -> Encoder | None:
    """The one that reads its customers' messages."""
    if not is_automatic():
        return default_encoder()
    return encoder_with_id(_served_encoder_id(specialist)) or default_encoder()


def is_model_elsewhere(specialist: Specialist) -> bool:
    """Whether its fit or index was made on a machine that has a model that this one lacks."""
    encoder_id = _served_encoder_id(specialist) if is_automatic() else ""
    return bool(encoder_id) and encoder_with_id(encoder_id) is None


def _served_encoder_id(specialist: Specialist) -> str:
    of_fit = specialist.fits.filter(is_served=True).values_list("encoder", flat=True).first()
    return of_fit or stored_index(specialist).values_list("encoder", flat=True).first() or ""


def _are_multilingual(examples: list[str]) -> bool:
    return _are_enough((text for text in examples if not _is_english(text)), len(examples))


def _are_enough(foreign: Iterable[str], among: int) -> bool:
    enough = min(_ENOUGH_FOREIGN, _ENOUGH_FOREIGN_SHARE * among)
    return any(
        count >= enough or _NOT_LATIN.search(text) for count, text in enumerate(foreign, start=1)
    )


@lru_cache(maxsize=8_192)
def _is_english(example: str) -> bool:
    return language_of(example, None, "en", [], is_in_flow=False) == "en"
