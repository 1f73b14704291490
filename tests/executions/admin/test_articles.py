from datetime import timedelta

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from executions.insights import article_use
from executions.models import Turn
from skills.actions.articles import save_articles
from skills.models.article import stored_index
from skills.services.knowledge.article import ArticleSpec
from tests.executions.outcomes.helpers import judged
from tests.skills.admin.test_articles import ARTICLES, DELIVERY

GIFTS = {"title": "هل تغلّفون الهدايا؟", "text": "نعم، أهلاً بك.", "questions": ["Café wrap (gift)"]}


def listed(operator, **query):
    return [
        (article.title, uses) for article, uses in operator.get(ARTICLES, query).context["rows"]
    ]


def test_search_finds_each_word_in_any_spelling_and_field(api, operator):
    assert "No articles yet" in operator.get(ARTICLES).text
    for article in (DELIVERY, GIFTS):
        api.ok("post", "articles/", article)
    for query in ("تغلفون", "اهلا الهدايا", "CAFE", "(gift"):
        assert listed(operator, q=query) == [(GIFTS["title"], 0)], query
    assert listed(operator, q="parcels cafe") == listed(operator, q=".*") == []


def test_a_page_costs_the_same_queries_for_any_number_of_articles(owner, operator, specialist):
    def queries_with(count):
        specs = {f"k{n}": ArticleSpec(title=f"Topic {n:03}", text="Text.") for n in range(count)}
        save_articles(owner.actor, specialist, specs)
        operator.get(ARTICLES)
        with CaptureQueriesContext(connection) as queries:
            operator.get(ARTICLES)
        return len(queries)

    assert queries_with(2) == queries_with(52)
    assert listed(operator, order="title", page=2) == [("Topic 050", 0), ("Topic 051", 0)]


def test_use_is_counted_in_a_bounded_window_and_leads_to_conversations(api, operator, monkeypatch):
    used = api.ok("post", "articles/", DELIVERY)["id"]
    api.ok("post", "articles/", GIFTS)
    api.say(DELIVERY["title"], thread="long-ago")
    Turn.across_organizations.update(created_at=timezone.now() - timedelta(article_use.DAYS + 1))
    for thread in "abc":
        api.say(DELIVERY["title"], thread=thread)
    assert listed(operator, order="most_used") == [(DELIVERY["title"], 3), (GIFTS["title"], 0)]
    assert listed(operator, order="least_used")[0] == (GIFTS["title"], 0)
    assert judged() == ["answered"] * 4

    monkeypatch.setattr(article_use, "TURNS_READ", 2)
    response = operator.get(f"{ARTICLES}{used}/use/")
    assert [turn.thread.name for turn in response.context["turns"]] == ["c", "b"]
    assert "the last 2 answers" in response.text


def test_an_article_that_is_switched_off_answers_nothing(api, operator):
    toggle = f"{ARTICLES}{api.ok('post', 'articles/', DELIVERY)['id']}/toggle/"
    for enabled in ("false", "false", "true"):
        assert f'aria-checked="{enabled}"' in operator.post(toggle, {"enabled": enabled}).text
        assert bool(api.say(DELIVERY["title"])["sources"]) == (enabled == "true")


def test_the_tab_says_when_guidance_keeps_articles_from_customers(api, operator):
    api.ok("post", "articles/", DELIVERY)
    api.configure(prompt_assembler_enabled=False)
    assert "Switch guidance on" in operator.get(ARTICLES).text
    assert "Switch guidance on" not in operator.post(f"{ARTICLES}use-guidance/", follow=True).text


def test_indexing_is_watched_until_it_is_done(api, operator, specialist):
    api.ok("post", "articles/", DELIVERY)
    stored_index(specialist).update(encoded=1, total=4)
    assert "25%" in operator.get(ARTICLES).text
    stored_index(specialist).update(encoded=4)
    done = operator.get(f"{ARTICLES}indexing/").text
    assert "All articles are ready." in done and "hx-get" not in done
