"""Reads how a sentence-transformers model makes one vector of a text's tokens."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

Fetch = Callable[[str], Path | None]

_MODULES = ("Transformer", "Pooling", "Normalize")
_MEANS = (["mean"], ["mean_sqrt_len_tokens"])  # the same, once the vector is normalised
_MODE_OF_FLAG = {"cls_token": "cls", "mean_tokens": "mean"}


def pools_first_token(fetch: Fetch) -> bool:
    """Otherwise it takes their mean. Any other layout is refused: its vectors would be wrong."""
    modules = _read(fetch, "modules.json") or []
    paths = {module["type"].rpartition(".")[2]: module["path"] for module in modules}
    if others := [kind for kind in paths if kind not in _MODULES]:
        raise ValueError(f"it has a {others[0]} module, which is not supported")
    name = f"{paths.get('Pooling', '1_Pooling')}/config.json"
    config = _read(fetch, name)
    if config is None and "Pooling" in paths:
        raise FileNotFoundError(f"its {name} was not found")
    modes = _modes(config or {})
    if modes != ["cls"] and modes not in _MEANS:
        raise ValueError(f"it pools by {' and '.join(modes)}, and only mean or cls is supported")
    return modes == ["cls"]


def _modes(config: dict[str, Any]) -> list[str]:
    if mode := config.get("pooling_mode"):
        return [mode] if isinstance(mode, str) else list(mode)
    # Before sentence-transformers 5.4, each mode had a flag.
    prefix = "pooling_mode_"
    flags = [key.removeprefix(prefix) for key in config if key.startswith(prefix) and config[key]]
    return [_MODE_OF_FLAG.get(flag, flag) for flag in flags] or ["mean"]


def _read(fetch: Fetch, name: str) -> Any:
    file = fetch(name)
    return json.loads(file.read_bytes()) if file else None
