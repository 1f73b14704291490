"""Loading and running embedding models. A turn only ever loads one that has been prepared."""

import threading
from functools import cache
from pathlib import Path

from django.conf import settings

from skills.semantic.encoders.model_folder import ModelFolder
from skills.services.matcher.meaning.encoder import Encoder

_loading = threading.Lock()


def model_folder() -> ModelFolder | None:
    """Where the configured model is kept; None if there is to be no model."""
    name = settings.SKILLENGINE_MODEL
    return None if name == "none" else ModelFolder(name, settings.SKILLENGINE_DATA_DIR / "models")


def current_encoder() -> Encoder | None:
    """None if there is no model, or none yet. Its weights are loaded when it first encodes."""
    kept = model_folder()
    if kept is None or not kept.is_ready:
        return None
    with _loading:
        return _encoder_in(kept.folder)


@cache
def _encoder_in(folder: Path) -> Encoder:
    from skills.semantic.encoders.onnx_encoder import (
        OnnxEncoder,  # a worker without a model stays small
    )

    return OnnxEncoder(folder)
