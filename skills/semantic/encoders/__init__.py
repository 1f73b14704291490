"""Loading and running embedding models. A turn only ever loads one that has been prepared."""

import threading
from functools import cache
from pathlib import Path

from django.conf import settings

from skills.semantic.encoders.model_folder import ENGLISH, MULTILINGUAL, ModelFolder
from skills.services.matcher.meaning.encoder import Encoder

_loading = threading.Lock()


def is_automatic() -> bool:
    """Whether each specialist's examples decide its model."""
    return bool(settings.SKILLENGINE_MODEL == "auto")


def model_folder(name: str) -> ModelFolder:
    return ModelFolder(name, settings.SKILLENGINE_DATA_DIR / "models")


def models_in_use() -> list[ModelFolder]:
    """Those that SKILLENGINE_MODEL allows, the default first."""
    names = {"auto": [ENGLISH, MULTILINGUAL], "none": []}
    name = settings.SKILLENGINE_MODEL
    return list(map(model_folder, names.get(name, [name])))


def default_encoder() -> Encoder | None:
    return next(map(encoder_in, models_in_use()), None)


def encoder_with_id(encoder_id: str) -> Encoder | None:
    """None if this machine does not have that model, or is not to use it."""
    ready = filter(None, map(encoder_in, models_in_use()))
    return next((encoder for encoder in ready if encoder.id == encoder_id), None)


def encoder_in(model: ModelFolder) -> Encoder | None:
    """None until the model is prepared. Its weights are loaded when it first encodes."""
    if not model.is_ready:
        return None
    with _loading:
        return _opened(model.folder)


@cache
def _opened(folder: Path) -> Encoder:
    from skills.semantic.encoders.onnx_encoder import (
        OnnxEncoder,  # a worker without a model stays small
    )

    return OnnxEncoder(folder)
