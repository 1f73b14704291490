"""Warnings about a draft's examples that need the model, and so are no part of the pure checks."""

import logging
import threading

from cachetools import LRUCache, cached

from skills.catalog.live import catalog_of
from skills.models import Skill
from skills.semantic.choosing import encoder_of
from skills.semantic.encoders import is_automatic
from skills.semantic.fits import vectors_of
from skills.services.errors import Problem
from skills.services.matcher.meaning.encoder import Encoder
from skills.services.text.language import main_script

logger = logging.getLogger(__name__)


def example_warnings(skill: Skill, examples: list[str]) -> list[Problem]:
    try:
        return _warnings(skill, examples, encoder_of(skill.specialist))
    except Exception:  # a failing model must not keep a skill from being read or saved
        logger.exception("The examples of skill %s could not be compared", skill.id)
        message = "These could not be compared with other skills' examples. The log says why."
        return [Problem("trigger.examples", message)]


def _key(skill: Skill, examples: list[str], encoder: Encoder | None) -> tuple[object, ...]:
    return skill.id, skill.specialist.generation, tuple(examples), encoder


# The editor asks on every save, and most saves change no example.
@cached(LRUCache(32), key=_key, lock=threading.Lock())
def _warnings(skill: Skill, examples: list[str], encoder: Encoder | None) -> list[Problem]:
    from skills.services.matcher.meaning.overlap import closer_elsewhere  # loads numpy and scipy

    others = [
        (other.slug, text)
        for other in catalog_of(skill.specialist).skills.values()
        if other.id != str(skill.id)
        for text in other.definition.trigger.examples
    ]
    texts = [text for _, text in others]
    vectors = vectors_of(skill.specialist, encoder, [*examples, *texts]) if others else {}
    warnings = [
        Problem(
            f"trigger.examples.{index}",
            f'"{examples[index]}" is closer to {others[at][0]}, which has "{others[at][1]}".',
        )
        for index, at in closer_elsewhere(examples, texts, vectors).items()
    ]
    scripts = set(filter(None, map(main_script, examples)))
    # With `auto`, publishing them gets the model that reads them.
    if encoder and not is_automatic() and (unread := sorted(scripts - encoder.scripts)):
        message = (
            f"The installed model cannot read {' or '.join(unread)} script, so those examples "
            "match by spelling alone. The multilingual model reads most scripts."
        )
        warnings.append(Problem("trigger.examples", message))
    return warnings
