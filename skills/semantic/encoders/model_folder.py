"""The folder in which one model is kept, ready to run."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

GRAPH, TOKENIZER, TRAITS = "model.onnx", "tokenizer.json", "traits.json"
ENGLISH, MULTILINGUAL = "english", "multilingual"


@dataclass(frozen=True)
class ModelFolder:
    name: str  # as in SKILLENGINE_MODEL
    root: Path

    @property
    def source_folder(self) -> Path | None:
        folder = Path(self.name).expanduser()
        return folder if self.name not in (ENGLISH, MULTILINGUAL) and folder.is_dir() else None

    @property
    def folder(self) -> Path:
        """A model's folder whose files have changed is another model."""
        files = sorted(self.source_folder.rglob("*.*")) if self.source_folder else []
        stamps = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
        return self.root / hashlib.sha256(repr([self.name, stamps]).encode()).hexdigest()[:16]

    @property
    def is_ready(self) -> bool:
        return (self.folder / TRAITS).exists()

    @property
    def progress_file(self) -> Path:
        """Holds `percent` while the model is being prepared, perhaps by another process."""
        return self.folder.with_suffix(".progress")

    @property
    def percent(self) -> int:
        """How much of it has been downloaded, if that is under way."""
        try:
            return int(self.progress_file.read_text())
        except (FileNotFoundError, ValueError):  # it is empty while it is written
            return 0
