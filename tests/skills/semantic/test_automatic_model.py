"""SKILLENGINE_MODEL=auto. A link to the tests' own copy of a model stands in for its download."""

import shutil

import pytest
from django.core.management import call_command

from skills.jobs import queue, worker
from skills.models import Job
from skills.semantic.choosing import encoder_of, model_for
from skills.semantic.encoders import default_encoder, model_folder, preparing
from skills.services.matcher.meaning.rows import Example
from tests import embedding_models
from tests.admin_client import SUPPORT, logged_in
from tests.skills.semantic.samples import CHINESE_REFUND, HOURS, REFUND, matched, taught

PAGE = f"{SUPPORT}model/"
PARAPHRASE = "هل يمكنني استرداد أموالي؟"  # of the English and Chinese examples


@pytest.fixture(scope="module")
def data_dir(tmp_path_factory):
    """One for these tests, since the product loads a model once for each folder."""
    return tmp_path_factory.mktemp("automatic")


@pytest.fixture
def downloads(settings, data_dir, monkeypatch):
    """The names of the models that were downloaded. The English one is there from the start."""
    embedding_models.folder_of("multilingual")
    shutil.rmtree(data_dir / "models", ignore_errors=True)
    settings.SKILLENGINE_DATA_DIR, settings.SKILLENGINE_MODEL = data_dir, "auto"
    embedding_models.install("english", data_dir)
    names = []

    def prepare(model):
        names.append(model.name)
        embedding_models.install(model.name, data_dir)

    monkeypatch.setattr(preparing, "prepare", prepare)
    return names


@pytest.mark.parametrize(
    ("examples", "name"),
    [
        ([*REFUND, "refund pls", "Nike Air Zoom", "🙂"], "english"),
        ([*(f"I want refund {n}" for n in range(60)), "gracias por todo"], "english"),
        ([*REFUND, "أريد استرداد أموالي"], "multilingual"),
        ([*REFUND, "我的AirPods坏了"], "multilingual"),
        ([*REFUND, "quiero que me devuelvan el dinero"], "multilingual"),
        (["je veux un remboursement", "rembourser"], "multilingual"),
    ],
)
def test_the_examples_decide(settings, examples, name):
    settings.SKILLENGINE_MODEL = "auto"
    rows = [Example(text, ["skill"]) for text in examples]
    others = [Example("退款", ["skill"], is_term=True), Example("不要退款", against=["skill"])]
    assert model_for(rows + others).name == name


def test_english_examples_download_nothing(downloads, api, operator):
    api.publish("refund", taught(REFUND))
    assert not Job.objects.exists()
    assert matched(api, "reimbursement needed, repay me") == ["refund"]


def test_a_publish_does_not_wait_for_the_model_that_it_needs(downloads, api, operator, specialist):
    api.publish("hours", taught(HOURS))
    api.publish("refund", taught(REFUND + CHINESE_REFUND))
    assert downloads == []
    assert matched(api, "reimbursement needed, repay me") == ["refund"]
    assert matched(api, "我要退款") == ["refund"]
    assert matched(api, PARAPHRASE) == []

    job = queue.claim()
    model_folder("multilingual").progress_file.write_text("37")
    assert "37%" in operator.get(PAGE).text
    worker.run(job)
    assert downloads == ["multilingual"]
    assert matched(api, PARAPHRASE) == ["refund"]
    assert "matched by their meaning" in operator.get(PAGE).text

    api.say("do you sell gift cards")
    assert len(api.ok("get", "misses/")["results"]) == 1
    assert encoder_of(specialist) is not default_encoder()
    assert not Job.objects.exists()


def test_a_failed_download_is_shown_and_can_be_tried_again(downloads, api, operator, teammate):
    def refuse(model):
        raise ConnectionError("no route")

    api.publish("refund", taught(REFUND + CHINESE_REFUND))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(preparing, "prepare", refuse)
        worker.run_due()
    assert "could not be downloaded" in operator.get(PAGE).text
    assert matched(api, "can I get a refund please") == ["refund"]
    assert logged_in(teammate).post(PAGE).status_code == 403
    assert "Getting the model" in operator.post(PAGE).text
    worker.run_due()
    assert matched(api, PARAPHRASE) == ["refund"]


def test_an_upgrade_gets_the_model_without_a_publish(downloads, api, settings):
    settings.SKILLENGINE_MODEL = "english"
    api.publish("refund", taught(REFUND + CHINESE_REFUND))
    settings.SKILLENGINE_MODEL = "auto"
    call_command("prepare_model", "--default-only")  # as `serve` does
    assert downloads == []
    worker.run_due()
    assert matched(api, PARAPHRASE) == ["refund"]


def test_a_machine_that_lacks_the_model_of_a_fit_gets_it(downloads, api):
    api.publish("refund", taught(REFUND + CHINESE_REFUND))
    call_command("prepare_model")
    assert downloads == ["multilingual"]
    worker.run_due()
    model_folder("multilingual").folder.unlink()
    assert matched(api, "我要退款") == ["refund"]
    worker.run_due()
    assert downloads == ["multilingual"] * 2
    assert matched(api, PARAPHRASE) == ["refund"]
