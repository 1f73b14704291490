from unittest.mock import patch

import pytest

from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from skills.services.matcher.meaning import fitting
from tests.skills.semantic.samples import HOURS, REFUND, taught


@pytest.fixture
def shop(model, api):
    api.publish("refund", taught(REFUND))
    api.publish("hours", taught(HOURS))
    return api


@pytest.fixture
def encode():
    """A spy on the real encoder."""
    with patch.object(OnnxEncoder, "encode", autospec=True, side_effect=OnnxEncoder.encode) as spy:
        yield spy


@pytest.fixture
def fit():
    with patch.object(fitting, "fit", wraps=fitting.fit) as spy:
        yield spy
