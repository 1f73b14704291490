"""Fetches a model from the hub or a folder, and puts it on its shelf."""

import hashlib
import io
import json
import shutil
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from filelock import FileLock
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from tqdm import tqdm

from skills.semantic.encoders.model_folder import (
    ENGLISH,
    GRAPH,
    MULTILINGUAL,
    TOKENIZER,
    TRAITS,
    ModelFolder,
)
from skills.semantic.encoders.onnx_encoder import OnnxEncoder, read_tokenizer
from skills.services.text.scripts import DIGIT, script_group, script_of

_HUB_NAMES = {
    ENGLISH: "Xenova/all-MiniLM-L6-v2",
    MULTILINGUAL: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# An English vocabulary has a few hundred foreign letters, and no words made of them.
_TOKENS_TO_READ_A_SCRIPT = 1_000

Fetch = Callable[[str], Path | None]


def prepare(model_folder: ModelFolder) -> None:
    """Raises whatever went wrong, and then leaves nothing half made."""
    model_folder.root.mkdir(exist_ok=True)
    scratch = model_folder.folder.with_suffix(".partial")
    with FileLock(model_folder.folder.with_suffix(".lock")):
        if model_folder.is_ready:
            return
        try:
            model_folder.progress_file.write_text("0")
            scratch.mkdir(exist_ok=True)  # a process that was killed leaves it
            _fill(scratch, model_folder)
            OnnxEncoder(scratch).encode("A model that cannot encode is not kept.")
            scratch.rename(model_folder.folder)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            model_folder.progress_file.unlink(missing_ok=True)


def failure_in_preparing(model_folder: ModelFolder) -> str | None:
    """Prepares the model, and says in a line what went wrong, if anything did."""
    try:
        prepare(model_folder)
    except Exception as error:  # the hub, the tokenizer and the runtime each have their own
        return str(error).partition("\n")[0].rstrip(".") or type(error).__name__
    return None


def _fill(folder: Path, model_folder: ModelFolder) -> None:
    fetch: Fetch = partial(_from_hub, model_folder)
    if model_folder.source_folder:
        fetch = partial(_from_folder, model_folder.source_folder)
    shutil.copyfile(_required(fetch, TOKENIZER), folder / TOKENIZER)
    # Not every mirror has the multilingual model's graph, and all machines must get the same.
    graphs = () if model_folder.name == MULTILINGUAL else _GRAPHS
    if graph := next(filter(None, map(fetch, graphs)), None):
        shutil.copyfile(graph, folder / GRAPH)
    else:
        from skills.semantic.encoders.bert_graph import convert  # large, and seldom needed

        convert(
            _required(fetch, "model.safetensors"), _required(fetch, "config.json"), folder / GRAPH
        )
    pooling = None if model_folder.name in _HUB_NAMES else fetch("1_Pooling/config.json")
    first_token = bool(pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token"))
    # The id covers all that decides a vector, so that none is reused by another model.
    digest = hashlib.sha256(bytes([first_token]))
    for name in (GRAPH, TOKENIZER):
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    scripts = _scripts(folder)
    traits = {"id": digest.hexdigest()[:32], "scripts": scripts, "first_token": first_token}
    (folder / TRAITS).write_text(json.dumps(traits))


def _scripts(folder: Path) -> list[str]:
    tokenizer = read_tokenizer(folder)
    tokens = (tokenizer.decode([token]).strip() for token in range(tokenizer.get_vocab_size()))
    counts = Counter(script_group(script_of(token[-1]) or DIGIT) for token in tokens if token)
    del counts[DIGIT]
    read = [script for script, count in counts.items() if count >= _TOKENS_TO_READ_A_SCRIPT]
    return sorted(read or [script for script, _ in counts.most_common(1)])


def _required(fetch: Fetch, name: str) -> Path:
    if (file := fetch(name)) is None:
        raise FileNotFoundError(f"its {name} was not found, or the hub cannot be reached")
    return file


def _from_folder(folder: Path, name: str) -> Path | None:
    return folder / name if (folder / name).is_file() else None


def _from_hub(model_folder: ModelFolder, name: str) -> Path | None:
    class Progress(tqdm):  # type: ignore[misc]
        """Shown on a terminal, and written down for the admin's page."""

        def __init__(self, *arguments: Any, **options: Any) -> None:
            file = sys.stderr if sys.stderr.isatty() else io.StringIO()
            super().__init__(*arguments, **options | {"file": file, "disable": False})

        def display(self, *arguments: Any, **options: Any) -> None:
            super().display(*arguments, **options)
            if self.total and (percent := int(100 * self.n / self.total)) > model_folder.percent:
                model_folder.progress_file.write_text(str(percent))

    repository = _HUB_NAMES.get(model_folder.name, model_folder.name)
    progress = None if name.endswith(".json") else Progress  # the weights are nearly all of it
    try:
        return Path(hf_hub_download(repository, name, tqdm_class=progress))
    except EntryNotFoundError:
        return None
