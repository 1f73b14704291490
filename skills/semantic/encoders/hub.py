"""Gets one model's files from Hugging Face, all from the same commit."""

import io
import sys
from pathlib import Path
from typing import Any

from huggingface_hub import (
    constants,
    get_hf_file_metadata,
    hf_hub_download,
    hf_hub_url,
    try_to_load_from_cache,
)
from huggingface_hub.errors import HfHubHTTPError
from tqdm import tqdm

from skills.semantic.encoders.model_folder import ENGLISH, MULTILINGUAL, ModelFolder

# Pinned, since machines that share a database must have the very same model.
_NAMED = {
    ENGLISH: "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9",
    MULTILINGUAL: (
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
        "@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}
_SECONDS_TO_ANSWER = 10.0


class Hub:
    def __init__(self, model: ModelFolder) -> None:
        self._model = model
        self._repository, _, revision = _NAMED.get(model.name, model.name).partition("@")
        self._revision = revision or "main"

    def fetch(self, name: str) -> Path | None:
        """None if the model has no such file. A hub that cannot say raises."""
        file = try_to_load_from_cache(self._repository, name, revision=self._revision)
        if not isinstance(file, str):
            is_known_missing = file is not None
            if is_known_missing or constants.HF_HUB_OFFLINE or self._lacks(name):
                return None
            file = self._download(name)
        self._revision = Path(file).parents[name.count("/")].name  # snapshots/COMMIT/name
        return Path(file)

    def _lacks(self, name: str) -> bool:
        """Asks once. Left to itself, the download waits six minutes for a hub that is silent."""
        url = hf_hub_url(self._repository, name, revision=self._revision)
        try:
            get_hf_file_metadata(url, timeout=_SECONDS_TO_ANSWER)
        except HfHubHTTPError as error:
            status = error.response.status_code
            if status != 404 and status < 500:  # the download soon retries a 5xx
                raise
            return status == 404
        except Exception as error:  # each version of the client has its HTTP library's own
            raise ConnectionError(f"the hub did not answer: {error}") from error
        return False

    def _download(self, name: str) -> str:
        model = self._model

        class Progress(tqdm):  # type: ignore[misc]
            """Shown on a terminal, and written down for the admin's page."""

            def __init__(self, *arguments: Any, **options: Any) -> None:
                file = sys.stderr if sys.stderr.isatty() else io.StringIO()
                super().__init__(*arguments, **options | {"file": file, "disable": False})

            def display(self, *arguments: Any, **options: Any) -> None:
                super().display(*arguments, **options)
                if self.total and (percent := int(100 * self.n / self.total)) > model.percent:
                    model.progress_file.write_text(str(percent))

        progress = None if name.endswith(".json") else Progress  # the weights are nearly all of it
        return hf_hub_download(self._repository, name, revision=self._revision, tqdm_class=progress)
