import json
import threading
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from skills.semantic.encoders.model_folder import GRAPH, TOKENIZER, TRAITS
from skills.services.text.normalising import plain

_MOST_TOKENS = 128
_MOST_CHARS = 2_000


def read_tokenizer(folder: Path) -> CompiledTokenizer:
    tokenizer = Tokenizer.from_file(folder / TOKENIZER)
    tokenizer.padding, tokenizer.truncation = None, Truncation(_MOST_TOKENS)
    return tokenizer.compile()


class OnnxEncoder:
    """One text at a time: in a batch, an 8-bit model's answer depends on the other texts."""

    def __init__(self, folder: Path) -> None:
        traits = json.loads((folder / TRAITS).read_bytes())
        self.id: str = traits["id"]
        self.scripts: frozenset[str] = frozenset(traits["scripts"])
        self._pools_first_token: bool = traits["first_token"]
        self._folder = folder
        self._loading = threading.Lock()
        self._session: Any = None

    def encode(self, text: str) -> NDArray[np.float32]:
        self._load()
        ids = np.array([self._tokenizer.encode(plain(text[:_MOST_CHARS])).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        states = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0]
        if states.ndim == 2:  # one for each token
            states = states[0] if self._pools_first_token else states.mean(axis=0)
        return np.asarray(states / np.linalg.norm(states), np.float32)

    def knows(self, word: str) -> bool:
        self._load()
        # Second, as it stands in a sentence: some vocabularies keep the space with the word.
        return len(self._tokenizer.encode(f"a {word}").ids) == self._two_words_long

    def _load(self) -> None:
        with self._loading:
            if self._session is not None:
                return
            import onnxruntime

            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = 1  # requests already run side by side
            options.enable_cpu_mem_arena = False
            self._tokenizer = read_tokenizer(self._folder)
            self._two_words_long = len(self._tokenizer.encode("a a").ids)
            session = onnxruntime.InferenceSession(self._folder / GRAPH, options)
            self._inputs = [each.name for each in session.get_inputs()]
            self._session = session
