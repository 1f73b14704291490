"""Encodes each text once, so that every matcher gets the same vectors, on every run."""

from collections.abc import Iterable

import numpy as np

from benchmarks.installing import CACHE, prepared
from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from skills.services.matcher.meaning.fit import Floats


class Vectors:
    """An encoder that keeps on disk the vectors of the texts that it was made with."""

    def __init__(self, model: str, texts: Iterable[str]) -> None:
        self._encoder = encoder = OnnxEncoder(prepared(model).folder)
        self.id, self.scripts = encoder.id, encoder.scripts
        self.file = CACHE / f"vectors-{self.id}.npz"
        self._known: dict[str, Floats] = {}
        if self.file.exists():
            with np.load(self.file) as stored:
                self._known = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))
        if new := set(texts) - self._known.keys():
            self._known |= {text: encoder.encode(text) for text in new}
            known, partial = self._known, self.file.with_suffix(".partial.npz")
            np.savez_compressed(partial, texts=list(known), vectors=list(known.values()))
            partial.replace(self.file)

    def encode(self, text: str) -> Floats:
        return self._known[text] if text in self._known else self._encoder.encode(text)

    def knows(self, word: str) -> bool:
        return self._encoder.knows(word)
