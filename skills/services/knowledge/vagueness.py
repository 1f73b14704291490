"""What a multilingual model sees in any message, whatever it is about.

It puts words that it does not know, such as a dialect's, all in one place. An article that lies
near that place would answer every such message, so a search subtracts it from the message's vector.
"""

import numpy as np

from skills.services.matcher.meaning.encoder import Encoder
from skills.services.matcher.meaning.fit import Floats
from skills.services.text.tables import table_beside

_MESSAGES = table_beside(__file__, "vagueness.toml")
_means: dict[tuple[str, str], Floats] = {}  # by the model's id and the language


def vague_vector(model: Encoder, language: str) -> Floats:
    """The English messages stand in for a language that has none."""
    language = language if language in _MESSAGES else "en"
    if (key := (model.id, language)) not in _means:
        _means[key] = np.mean([model.encode(text) for text in _MESSAGES[language]], axis=0)
    return _means[key]
