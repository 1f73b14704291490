import pytest
from django.utils import timezone

from skills.actions.articles import search
from skills.catalog.live import catalog_of
from skills.catalog.trial import as_if_published
from tests.skills.knowledge.samples import (
    ARABIC,
    CHINESE,
    DELIVERY,
    PAYMENT,
    RETURNS,
    SHOP,
    found,
    save,
)
from tests.skills.semantic.samples import HOURS, taught

SMALL_TALK = ["hello", "yes", "No.", "ok thanks", "good morning!", "👍", "", "نعم", "好的", "12345"]


@pytest.mark.parametrize("articles", [[RETURNS], SHOP], ids=["one", "several"])
def test_a_question_is_found_by_its_meaning(use_model, api, specialist, articles):
    use_model("english")
    save(specialist, articles)
    assert found(api, "can I get a refund on a shirt") == ["Returns"]
    assert found(api, "who won the football") == found(api, "where are you") == []


def test_small_talk_finds_nothing(model, specialist):
    save(specialist, [*SHOP, {"title": "Hello, is it OK?", "text": "Yes. Good morning, thanks."}])
    assert [text for text in SMALL_TALK if search(specialist, text).results] == []


def test_scripts_that_the_model_cannot_read_are_found_by_words(model, api, specialist):
    save(specialist, [*SHOP, ARABIC, CHINESE])
    assert found(api, "متى تفتح المتاجر؟") == [ARABIC["title"]]
    assert found(api, "怎么申请退款") == [CHINESE["title"]]
    assert found(api, "今天天气怎么样") == []


def test_the_section_that_answers_is_the_passage(model, specialist):
    text = "## Breakfast\nFrom seven.\n## Parking\nThe garage costs €20."
    save(specialist, [{"title": "Your stay", "text": text, "questions": ["Is there a garage?"]}])
    for question in ("parking", "Is there a garage?"):
        [passage] = search(specialist, question).results
        assert passage.text == "Parking\nThe garage costs €20."


def test_another_way_to_ask_finds_the_article(model, api, specialist):
    save(specialist, SHOP)
    assert found(api, "I have a voucher from grandma") != ["Delivery"]
    save(specialist, [DELIVERY | {"questions": ["I have a voucher from grandma"]}])
    assert found(api, "got a voucher from my grandma") == ["Delivery"]


def test_a_code_is_searched_for_and_an_order_number_is_not(model, api, specialist):
    errors = [{"title": f"Error {code}", "text": "Restart it."} for code in ("E50321", "E77410")]
    save(specialist, [*SHOP, *errors])
    assert found(api, "error E77410")[0] == "Error E77410"
    assert found(api, "delivery 88213377 a.b@mail.example") == ["Delivery"]


@pytest.mark.parametrize("name", ["none", "multilingual"])
def test_the_language_chooses_among_translations(use_model, api, specialist, name):
    use_model(name)
    french = {"title": "Moyens de paiement", "text": "Nous acceptons Visa, Mastercard et PayPal."}
    save(specialist, [*SHOP, french])
    assert found(api, "PayPal, Visa", language="fr")[0] == french["title"]
    assert found(api, "PayPal, Visa", language="en-GB")[0] == PAYMENT["title"]


def test_copies_of_an_article_do_not_hide_it(use_model, api, specialist):
    use_model("english")
    save(specialist, [RETURNS | {"title": "Returns" + "." * n} for n in range(7)])
    assert found(api, "can I get a refund on a shirt")


def test_one_is_found_among_more_than_the_shortlist(model, api, specialist):
    filler = [{"title": f"Part {n}", "text": f"Bolt {n} is {n} mm long."} for n in range(130)]
    save(specialist, [*filler, *SHOP])
    assert found(api, "how long does a parcel take")[0] == "Delivery"


@pytest.mark.parametrize("has_examples", [False, True])
def test_a_turn_encodes_its_message_once(use_model, api, specialist, encode, has_examples):
    use_model("english")
    save(specialist, SHOP)
    if has_examples:
        api.publish("hours", taught(HOURS))
    api.say("could I pay with a card", thread="warm")
    encode.reset_mock()
    turn = api.say("can I get a refund on a shirt")
    assert [source["title"] for source in turn["sources"]] == ["Returns"]
    assert [call.args[1] for call in encode.mock_calls].count("can I get a refund on a shirt") == 1


def test_catalogs_have_knowledge_only_with_enabled_articles(use_model, specialist):
    use_model("english")
    for enabled in (True, False):
        save(specialist, [RETURNS | {"enabled": enabled}])
        specialist.refresh_from_db()
        for catalog in (catalog_of(specialist), as_if_published(specialist, {}, timezone.now())):
            assert (bool(catalog.knowledge), bool(catalog.encoder)) == (enabled, enabled)


@pytest.mark.parametrize(
    "article", [{"title": "🙂", "text": "…"}, {"title": "Is it?", "text": "It is."}]
)
def test_an_article_without_a_subject_is_indexed(model, api, specialist, article):
    save(specialist, [article])
    assert not specialist.jobs.exists()
    assert found(api, "how long does a parcel take") == []
