"""Getting a model, changing it, and doing without."""

import json
import shutil

import httpx
import pytest
from django.core.management import CommandError, call_command

from skills.semantic.encoders import default_encoder
from skills.semantic.encoders.model_folder import GRAPH, TOKENIZER
from tests.embedding_models import folder_of
from tests.server import serve
from tests.skills.semantic.samples import REFUND, matched, slugs, taught

PARAPHRASE = "reimbursement needed, repay me"


def ask_server(server, api, text):
    headers = {"Authorization": f"Bearer {api.key}"}
    url = f"{server.url}{api.url}evaluate/"
    answer = httpx.post(url, json={"text": text}, headers=headers, timeout=60).json()
    assert not answer["degraded"]
    return slugs(answer["matches"])


@pytest.mark.django_db(transaction=True)
def test_a_changed_model_encodes_again_at_start(use_model, api, specialist):
    use_model("english")
    api.publish("refund", taught(REFUND))
    arabic = "هل يمكنني استرداد أموالي؟"
    assert matched(api, arabic) == []
    use_model("multilingual")
    with serve(environment={"SKILLENGINE_MODEL": "multilingual"}) as server:
        assert ask_server(server, api, arabic) == ["refund"]
    assert specialist.vectors.filter(encoder=default_encoder().id).count() == len(REFUND)


@pytest.mark.django_db(transaction=True)
def test_with_no_network_it_serves_by_spelling_and_says_so(api, tmp_path):
    api.publish("refund", taught(REFUND))
    offline = {"SKILLENGINE_MODEL": "english", "HF_HUB_OFFLINE": 1, "HF_HUB_CACHE": tmp_path}
    with serve(environment=offline) as server:
        assert ask_server(server, api, "can I get a refund please") == ["refund"]
        assert "matched by characters and words" in server.log
        assert "Traceback" not in server.log


@pytest.fixture
def folder(settings, tmp_path):
    settings.SKILLENGINE_DATA_DIR = tmp_path
    settings.SKILLENGINE_MODEL = str(tmp_path / "mine")
    (tmp_path / "mine").mkdir()
    for name in (GRAPH, TOKENIZER):
        shutil.copyfile(folder_of("english") / name, tmp_path / "mine" / name)
    return tmp_path / "mine"


def test_a_folder_is_a_model_once_it_is_prepared(folder, api):
    api.publish("refund", taught(REFUND))
    assert matched(api, PARAPHRASE) == []
    call_command("prepare_model")
    assert matched(api, PARAPHRASE) == ["refund"]


def test_the_same_graph_with_other_pooling_is_another_model(folder, db):
    call_command("prepare_model")
    before = default_encoder().id
    (folder / "1_Pooling").mkdir()
    (folder / "1_Pooling/config.json").write_text(json.dumps({"pooling_mode_cls_token": True}))
    call_command("prepare_model")
    assert default_encoder().id != before


@pytest.mark.parametrize("name", [GRAPH, TOKENIZER])
def test_a_damaged_folder_is_refused_and_nothing_kept(folder, db, name):
    (folder / name).write_text("damaged")
    with pytest.raises(CommandError, match="could not be got"):
        call_command("prepare_model")
    assert default_encoder() is None
    assert not [each for each in (folder.parent / "models").iterdir() if each.is_dir()]
