from collections.abc import Sequence

from skills.services.answers.lexicon import Phrase
from skills.services.answers.locale import Locale
from skills.services.answers.tokens import Token


def read_position(
    tokens: Sequence[Token], labels: Sequence[Sequence[Phrase]], locale: Locale
) -> int | None:
    positions = {str(index + 1): index for index in range(len(labels))}
    return positions.get(tokens[0].text) if len(tokens) == 1 else None
