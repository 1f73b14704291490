"""The TOML tables of words that lie beside the modules that use them."""

import tomllib
from pathlib import Path
from typing import Any


def table_beside(module_file: str, name: str) -> dict[str, Any]:
    """Read afresh on each call."""
    return tomllib.loads(Path(module_file).with_name(name).read_text(encoding="utf-8"))
