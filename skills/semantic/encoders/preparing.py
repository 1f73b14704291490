"""Fetches a model from the hub or a folder, and puts it on its shelf."""

import hashlib
import json
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from filelock import FileLock
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError

from skills.semantic.encoders.model_folder import GRAPH, TOKENIZER, TRAITS, ModelFolder
from skills.semantic.encoders.onnx_encoder import OnnxEncoder, read_tokenizer
from skills.services.text.scripts import DIGIT, script_group, script_of

_HUB_NAMES = {
    "english": "Xenova/all-MiniLM-L6-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
# An English vocabulary has a few hundred foreign letters, and no words made of them.
_TOKENS_TO_READ_A_SCRIPT = 1_000

Fetch = Callable[[str], Path | None]


def prepare(model_folder: ModelFolder) -> None:
    """Raises whatever went wrong, and then leaves nothing half made."""
    model_folder.root.mkdir(exist_ok=True)
    with (
        FileLock(model_folder.root / "lock"),
        tempfile.TemporaryDirectory(dir=model_folder.root) as scratch,
    ):
        if not model_folder.is_ready:
            (folder := Path(scratch, "model")).mkdir()
            _fill(folder, model_folder)
            OnnxEncoder(folder).encode("A model that cannot encode is not kept.")
            folder.rename(model_folder.folder)


def _fill(folder: Path, model_folder: ModelFolder) -> None:
    fetch: Fetch = partial(_from_hub, _HUB_NAMES.get(model_folder.name, model_folder.name))
    if model_folder.source_folder:
        fetch = partial(_from_folder, model_folder.source_folder)
    shutil.copyfile(_required(fetch, TOKENIZER), folder / TOKENIZER)
    # Not every mirror has the multilingual model's graph, and all machines must get the same.
    graphs = () if model_folder.name == "multilingual" else _GRAPHS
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


def _from_hub(repository: str, name: str) -> Path | None:
    try:
        return Path(hf_hub_download(repository, name))
    except EntryNotFoundError:
        return None
