"""A hub that fails, and the layouts of sentence-transformers."""

import hashlib
import json

import pytest
from huggingface_hub import constants

from skills.semantic.encoders import hub, preparing
from skills.semantic.encoders.model_folder import ModelFolder
from skills.semantic.encoders.pooling import pools_first_token
from tests.mock_tool import Answer, MockTool

COMMIT = "a" * 40
MISSING = Answer(b"", 404, {"X-Error-Code": "EntryNotFound"})


@pytest.fixture
def mock_hub(tmp_path, monkeypatch):
    """Has every file but those in `faults`."""

    def respond(request):
        revision, name = request.path.split("/resolve/")[1].split("/", 1)
        headers = {
            "X-Repo-Commit": COMMIT if revision == "main" else revision,
            "ETag": hashlib.sha256(name.encode()).hexdigest(),
            "Content-Length": 2,
        }
        return mock.faults.get(name) or Answer(b"{}" * (request.method == "GET"), 200, headers)

    with MockTool() as mock:
        mock.respond, mock.faults = respond, {}
        template = mock.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", mock.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.utils._http.time.sleep", lambda seconds: None)
        yield mock


def revisions_asked(mock_hub):
    return [request.path.split("/")[4] for request in mock_hub.requests]


def test_a_silent_hub_is_asked_once(mock_hub, tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "_SECONDS_TO_ANSWER", 0.2)
    mock_hub.hold()
    assert "did not answer" in preparing.failure_in_preparing(ModelFolder("english", tmp_path))
    mock_hub.wait_for_requests(1)
    assert len(mock_hub.requests) == 1


@pytest.mark.parametrize("status", [503, 429, 403])
def test_a_file_that_the_hub_fails_to_give_is_not_taken_for_missing(mock_hub, tmp_path, status):
    mock_hub.faults["onnx/model_quantized.onnx"] = Answer(b"", status)
    model = ModelFolder("acme/model", tmp_path)
    assert preparing.failure_in_preparing(model)
    assert mock_hub.requests[-1].path.endswith("/onnx/model_quantized.onnx")
    assert not model.is_ready


def test_a_named_model_has_no_second_choice_of_graph(mock_hub, tmp_path):
    mock_hub.faults["onnx/model_quantized.onnx"] = MISSING
    failure = preparing.failure_in_preparing(ModelFolder("english", tmp_path))
    assert "onnx/model_quantized.onnx was not found" in failure


@pytest.mark.parametrize("name", ["english", "multilingual", f"acme/model@{COMMIT}"])
def test_a_pinned_model_is_asked_for_by_its_commit_and_only_once(mock_hub, tmp_path, name):
    file = hub.Hub(ModelFolder(name, tmp_path)).fetch("tokenizer.json")
    assert {len(revision) for revision in revisions_asked(mock_hub)} == {40}
    mock_hub.requests.clear()
    assert hub.Hub(ModelFolder(name, tmp_path)).fetch("tokenizer.json") == file
    assert mock_hub.requests == []


def test_all_files_come_from_the_commit_of_the_first(mock_hub, tmp_path):
    mock_hub.faults["modules.json"] = MISSING
    source = hub.Hub(ModelFolder("acme/model", tmp_path))
    source.fetch("1_Pooling/config.json")
    mock_hub.requests.clear()
    assert source.fetch("config.json").read_text() == "{}"
    assert source.fetch("modules.json") is None
    assert set(revisions_asked(mock_hub)) == {COMMIT}


@pytest.fixture
def layout(tmp_path):
    def layout(pooling, *more_modules):
        kinds = ["Transformer", "Pooling", *more_modules]
        modules = [{"type": f"sentence_transformers.models.{k}", "path": k} for k in kinds]
        files = {"modules.json": modules, "Pooling/config.json": pooling}

        def fetch(name):
            (tmp_path / "file").write_text(json.dumps(files[name]))
            return tmp_path / "file" if files[name] is not None else None

        return fetch

    return layout


@pytest.mark.parametrize(
    ("pooling", "is_first"),
    [
        ({"pooling_mode": "cls"}, True),
        ({"pooling_mode": ["cls"]}, True),
        ({"pooling_mode": "mean"}, False),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, True),
        ({"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True}, False),
    ],
)
def test_pooling_is_read_in_both_spellings(layout, pooling, is_first):
    assert pools_first_token(layout(pooling, "Normalize")) is is_first


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ([{"pooling_mode": "lasttoken"}], "pools by lasttoken"),
        ([{"pooling_mode_max_tokens": True}], "pools by max_tokens"),
        ([{"pooling_mode": ["cls", "mean"]}], "pools by cls and mean"),
        ([{"pooling_mode": "mean"}, "Dense"], "a Dense module"),
        ([None], "config.json was not found"),
    ],
)
def test_a_layout_that_would_give_wrong_vectors_is_refused(layout, parts, cause):
    with pytest.raises((ValueError, FileNotFoundError), match=cause):
        pools_first_token(layout(*parts))
