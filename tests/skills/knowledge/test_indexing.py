import pytest

from skills.jobs import queue, worker
from skills.models import Job
from skills.models.article import stored_index
from skills.semantic import computing, refitting
from skills.semantic.choosing import encoder_of
from skills.semantic.indexing import Effort, Progress, progress_of
from tests.skills.knowledge.samples import (
    ARABIC,
    DELIVERY,
    PAYMENT,
    RETURNS,
    SHOP,
    found,
    save,
)
from tests.skills.semantic.samples import CHINESE_REFUND, HOURS, taught
from tests.skills.semantic.test_automatic_model import data_dir, downloads

__all__ = ["data_dir", "downloads"]

BY_MEANING = "can I get a refund on a shirt"


@pytest.fixture
def english(use_model):
    use_model("english")


def test_an_edit_encodes_only_what_changed(english, specialist, encode):
    stay = {"title": "Stay", "text": "## Pets\nYes.\n## Pool\nNo.", "questions": ["Any dogs?"]}
    save(specialist, [*SHOP, stay])
    encode.reset_mock()
    save(specialist, [stay | {"text": "## Pets\nCats.\n## Pool\nNo."}])
    assert [call.args[1] for call in encode.mock_calls] == ["Stay: Pets\nCats."]


def test_a_big_import_is_found_by_words_until_a_job_has_encoded_it(
    english, api, specialist, monkeypatch
):
    monkeypatch.setattr(refitting, "_WHILE_SOMEONE_WAITS", Effort(most=2, otherwise=0))
    monkeypatch.setattr(refitting, "_IN_THE_BACKGROUND", Effort(most=4, otherwise=4))
    save(specialist, SHOP)
    assert progress_of(specialist) == Progress(0, 6)
    assert (found(api, "paypal"), found(api, BY_MEANING)) == (["Payment methods"], [])
    worker.run(queue.claim())
    assert progress_of(specialist) == Progress(4, 6)
    worker.run_due()
    assert (progress_of(specialist), Job.objects.count()) == (None, 0)
    assert found(api, BY_MEANING) == ["Returns"]


def test_a_failing_model_leaves_the_words_and_is_tried_again(english, api, specialist, encode):
    works, encode.side_effect = encode.side_effect, RuntimeError
    save(specialist, SHOP)
    assert found(api, "paypal") == ["Payment methods"]
    encode.side_effect = works
    queue.retry_now(refitting.reindex, specialist)
    worker.run_due()
    assert found(api, BY_MEANING) == ["Returns"]


def test_a_deleted_article_is_gone_even_if_indexing_fails(api, specialist, monkeypatch):
    save(specialist, SHOP)
    monkeypatch.setattr(computing, "index", None)
    save(specialist, [], delete=[PAYMENT["title"]])
    assert (found(api, "paypal"), found(api, "delivery")) == ([], ["Delivery"])


def test_an_edit_during_indexing_is_not_overwritten(api, specialist, monkeypatch):
    index = computing.index

    def interrupted(*arguments):
        monkeypatch.setattr(computing, "index", index)
        save(specialist, [PAYMENT])
        return index(*arguments)

    monkeypatch.setattr(computing, "index", interrupted)
    save(specialist, [DELIVERY])
    assert found(api, "paypal") + found(api, "delivery") == ["Payment methods", "Delivery"]


def test_a_damaged_index_fails_no_turn_and_is_made_again(api, specialist):
    save(specialist, SHOP)
    stored_index(specialist).update(data=b"damaged")
    assert api.say("paypal")["sources"] == []
    worker.run_due()
    assert found(api, "paypal") == ["Payment methods"]


def test_nothing_is_kept_of_the_last_article(specialist):
    save(specialist, [RETURNS])
    save(specialist, [], delete=["Returns"])
    assert not stored_index(specialist).exists()


def test_articles_choose_the_model_for_the_skills_too(downloads, api, specialist):
    api.publish("hours", taught(HOURS))
    save(specialist, SHOP)
    assert not Job.objects.exists()
    save(specialist, [ARABIC])
    assert found(api, "أوقات العمل") == [ARABIC["title"]]
    worker.run_due()
    assert downloads == ["multilingual"]
    assert "Arabic" in encoder_of(specialist).scripts
    assert stored_index(specialist).get().encoder == encoder_of(specialist).id
    assert found(api, "هل تقبلون البطاقات الائتمانية للدفع؟") == ["Payment methods"]

    save(specialist, [], delete=[ARABIC["title"]])
    assert encoder_of(specialist).scripts == {"Latin"}
    api.publish("refund", taught(CHINESE_REFUND))
    assert "Han" in encoder_of(specialist).scripts
    assert stored_index(specialist).get().encoder == encoder_of(specialist).id
