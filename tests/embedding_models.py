"""Real models, prepared once into the user's cache folder, which the benchmarks share."""

import os
from functools import cache

import pytest
from platformdirs import user_cache_path

from skills.semantic.encoders.model_folder import ModelFolder

ROOT = user_cache_path("skillengine") / "models"


def folder_of(name):
    if error := _error_in_preparing(name):
        reason = f"The model {name!r} could not be downloaded: {error}"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return ModelFolder(name, ROOT).folder


def install(name, data_dir):
    link = ModelFolder(name, data_dir / "models").folder
    link.parent.mkdir(parents=True, exist_ok=True)
    if not link.exists():
        link.symlink_to(folder_of(name))


@cache
def _error_in_preparing(name):
    from skills.semantic.encoders.preparing import prepare

    ROOT.mkdir(parents=True, exist_ok=True)
    try:
        prepare(ModelFolder(name, ROOT))
    except Exception as error:
        return repr(error)
    return None
