import pytest

from skills.semantic.encoders import default_encoder
from tests.definitions import guidance
from tests.executions.insights.test_misses import PAGE, TOPICS, act, misses
from tests.executions.outcomes.helpers import judged
from tests.skills.admin.test_articles import DELIVERY, opened
from tests.skills.semantic.samples import HOURS, taught

CARDS, ARABIC = TOPICS[1:3]


def missed(api, *texts):
    for number, text in enumerate(texts):
        api.say(text, thread=f"t{number}")


@pytest.mark.parametrize("answered_by", ["host", "engine"])
def test_a_group_becomes_an_article_and_leaves(model, api, operator, specialist, answered_by):
    api.configure(answered_by=answered_by)
    missed(api, *ARABIC, "zebra")
    assert judged() == ["unhelped"] * 3
    address = act(operator, "new_article", *ARABIC).url
    assert address.isascii() and "%" not in address and not specialist.articles.exists()
    assert operator.post(address, opened(operator, address) | {"text": "في الطريق."}).url == PAGE
    article = specialist.articles.get()
    assert (article.title, article.questions) == (ARABIC[0], ARABIC)
    assert [group["texts"] for group in misses(api)] == [["zebra"]]
    assert api.say(ARABIC[1], thread="later")["sources"][0]["id"] == str(article.id)


def test_a_group_is_added_to_an_article_that_keeps_its_own(api, operator, specialist):
    api.ok("post", "articles/", DELIVERY | {"questions": ["When will it come?"]})
    missed(api, "zebra\ncrossing", "🙂")
    chooser = operator.get(act(operator, "add_to_article", "zebra\ncrossing", "🙂").url)
    (article,) = chooser.context["articles"]
    address = f"{PAGE}articles/{article.id}/?{chooser.request['QUERY_STRING']}"
    assert address in chooser.text
    operator.post(address, opened(operator, address))
    assert specialist.articles.get().questions == ["When will it come?", "zebra crossing", "🙂"]
    assert misses(api) == []
    api.ok("put", f"articles/{article.id}/", DELIVERY | {"enabled": False})
    assert len(misses(api)) == 2


def test_what_an_article_answered_or_now_would_is_no_miss(model, api):
    missed(api, "how long does the delivery take")
    assert len(misses(api)) == 1
    api.ok("post", "articles/", DELIVERY)
    missed(api, "How long does delivery take, please?")
    assert misses(api) == []


def test_a_tie_between_skills_is_no_miss_if_an_article_answers_it(api):
    for slug in ("first", "second"):
        api.publish(slug, guidance("delivery", title=slug))
    assert api.say(DELIVERY["title"])["action"] == "ask"
    api.say("none of these")
    assert len(misses(api)) == 1
    api.ok("post", "articles/", DELIVERY)
    assert misses(api) == []


def test_only_masked_and_unerased_words_reach_the_form(api, operator):
    missed(api, "charge 4111 1111 1111 1111 twice", "zebra")
    texts = [group["texts"][0] for group in misses(api)]
    address = act(operator, "new_article", *texts).url
    api.ok("post", "erase/", {"thread": "t1"})
    assert opened(operator, address)["questions"] == ["charge •••• twice"]


@pytest.mark.parametrize("has_examples", [False, True])
def test_searching_the_articles_encodes_no_miss_twice(use_model, api, monkeypatch, has_examples):
    use_model("english")
    if has_examples:
        api.publish("hours", taught(HOURS))
    api.ok("post", "articles/", DELIVERY)
    missed(api, *(f"{text} {'z' * n}" for text in CARDS for n in range(12)), "gift card 12345678")
    before = misses(api)
    encoded, encode = [], type(default_encoder()).encode
    monkeypatch.setattr(
        type(default_encoder()), "encode", lambda *args: encoded.append(args) or encode(*args)
    )
    assert (misses(api), encoded) == (before, [])
