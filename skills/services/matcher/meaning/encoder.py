from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from skills.services.text.language import main_script

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Floats = NDArray[np.float32]


class Encoder(Protocol):
    """An embedding model. The engine is handed one; it never loads one."""

    @property
    def id(self) -> str: ...

    @property
    def scripts(self) -> frozenset[str]:
        """Those that it can read."""

    def encode(self, text: str) -> "Floats":
        """A vector of length one."""

    def knows(self, word: str) -> bool:
        """Whether its vocabulary has the word whole."""


class CachedEncoder:
    """A model whose vectors come from somewhere that keeps them."""

    def __init__(self, model: Encoder, vector_of: Callable[[str], "Floats"]) -> None:
        self.id, self.scripts = model.id, model.scripts
        self._model, self._vector_of = model, vector_of

    def encode(self, text: str) -> "Floats":
        return self._vector_of(text)

    def knows(self, word: str) -> bool:
        return self._model.knows(word)


def can_read(encoder: Encoder | None, text: str) -> bool:
    return encoder is not None and main_script(text) in encoder.scripts
