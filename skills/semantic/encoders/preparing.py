"""Fetches a model from the hub or a folder, and puts it on its shelf."""

import hashlib
import json
import shutil
from collections import Counter
from functools import partial
from pathlib import Path

from filelock import FileLock

from skills.semantic.encoders.hub import Hub
from skills.semantic.encoders.model_folder import (
    ENGLISH,
    GRAPH,
    MULTILINGUAL,
    TOKENIZER,
    TRAITS,
    ModelFolder,
)
from skills.semantic.encoders.onnx_encoder import OnnxEncoder, read_tokenizer
from skills.semantic.encoders.pooling import Fetch, pools_first_token
from skills.services.text.scripts import DIGIT, script_group, script_of

_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# An English vocabulary has a few hundred foreign letters, and no words made of them.
_TOKENS_TO_READ_A_SCRIPT = 1_000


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
    fetch: Fetch = Hub(model_folder).fetch
    if model_folder.source_folder:
        fetch = partial(_from_folder, model_folder.source_folder)
    shutil.copyfile(_required(fetch, TOKENIZER), folder / TOKENIZER)
    first_token = model_folder.name not in (ENGLISH, MULTILINGUAL) and pools_first_token(fetch)
    if graph := _graph(fetch, model_folder.name):
        shutil.copyfile(graph, folder / GRAPH)
    else:
        from skills.semantic.encoders.bert_graph import convert  # large, and seldom needed

        convert(
            _required(fetch, "model.safetensors"), _required(fetch, "config.json"), folder / GRAPH
        )
    # The id covers all that decides a vector, so that none is reused by another model.
    digest = hashlib.sha256(bytes([first_token]))
    for name in (GRAPH, TOKENIZER):
        with (folder / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    scripts = _scripts(folder)
    traits = {"id": digest.hexdigest()[:32], "scripts": scripts, "first_token": first_token}
    (folder / TRAITS).write_text(json.dumps(traits))


def _graph(fetch: Fetch, name: str) -> Path | None:
    """All machines must get the same, so a named model has no second choice."""
    if name == ENGLISH:
        return _required(fetch, _GRAPHS[0])
    if name == MULTILINGUAL:  # not every mirror has its graph
        return None
    return next(filter(None, map(fetch, _GRAPHS)), None)


def _scripts(folder: Path) -> list[str]:
    tokenizer = read_tokenizer(folder)
    tokens = (tokenizer.decode([token]).strip() for token in range(tokenizer.get_vocab_size()))
    counts = Counter(script_group(script_of(token[-1]) or DIGIT) for token in tokens if token)
    del counts[DIGIT]
    read = [script for script, count in counts.items() if count >= _TOKENS_TO_READ_A_SCRIPT]
    return sorted(read or [script for script, _ in counts.most_common(1)])


def _required(fetch: Fetch, name: str) -> Path:
    if (file := fetch(name)) is None:
        raise FileNotFoundError(f"its {name} was not found")
    return file


def _from_folder(folder: Path, name: str) -> Path | None:
    return folder / name if (folder / name).is_file() else None
