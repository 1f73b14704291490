from html import escape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from skills.services import limits
from tests.admin_client import SUPPORT, logged_in
from tests.definitions import ask, flow, guidance
from tests.skills.admin.pages import form_in

ARTICLES = f"{SUPPORT}articles/"
MARKUP = "<img src=x onerror=alert(1)>"
DELIVERY = {"title": "How long does delivery take?", "text": "Parcels arrive in three days."}
TABLE = "question,answer\nDo you wrap gifts?,Yes.\nما هي ساعات العمل؟,من التاسعة.\n".encode()


def opened(operator, address):
    return form_in(operator.get(address).text, "title")


def upload(operator, name, data):
    return operator.post(f"{ARTICLES}import/", {"file": SimpleUploadedFile(name, data)})


def tried(operator, text):
    return operator.post(f"{ARTICLES}try/", {"text": text})


@pytest.fixture
def address(api):
    return f"{ARTICLES}{api.ok('post', 'articles/', DELIVERY)['id']}/"


def test_an_article_is_written_once_and_opens_as_it_was_typed(operator, specialist):
    typed = {
        "title": f"الشحن {MARKUP}",
        "text": "## الرياض\r\nيومان </textarea>",
        "questions": "متى يصل؟\r\n\r\n متى يصل؟ \r\nwhen",
        "url": "https://shop.example/a?b=1&c=2",
        "language": "ar",
    }
    form = opened(operator, f"{ARTICLES}new/") | typed
    assert [operator.post(f"{ARTICLES}new/", form).url for _ in range(2)] == [ARTICLES] * 2
    article = specialist.articles.get()
    assert (article.text, article.questions) == (
        "## الرياض\nيومان </textarea>",
        ["متى يصل؟", "when"],
    )
    assert MARKUP not in operator.get(ARTICLES).text
    address = f"{ARTICLES}{article.id}/"
    assert MARKUP not in operator.get(address).text
    operator.post(address, opened(operator, address))
    assert specialist.articles.values_list("revision", "enabled").get() == (1, True)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("title", ""),
        ("title", "x" * (limits.ARTICLE_TITLE_CHARS + 1)),
        ("text", "\u200b"),
        ("url", "javascript:alert(1)"),
        ("language", "no such"),
        ("questions", "x" * (limits.ARTICLE_TITLE_CHARS + 1)),
        ("questions", "\n".join(map(str, range(limits.QUESTIONS_PER_ARTICLE + 1)))),
    ],
    ids=lambda value: value[:10],
)
def test_an_error_stands_by_its_field_and_loses_nothing(operator, specialist, field, value):
    typed = DELIVERY | {field: value}
    response = operator.post(f"{ARTICLES}new/", typed)
    assert list(response.context["form"].errors) == [field]
    shown = form_in(response.text, "title")
    assert {name: shown[name][0].replace("\r", "") for name in typed} == typed
    assert not specialist.articles.exists()


def test_a_stale_edit_replaces_only_the_version_that_was_shown(operator, specialist, address):
    mine = opened(operator, address) | {"text": "Mine."}
    operator.post(address, opened(operator, address) | {"text": "Theirs."})
    refused = operator.post(address, mine)
    assert refused.context["colleagues"] == [("Text", "Theirs.")]
    again = form_in(refused.text, "title")
    assert again["text"] == ["Mine."]
    assert "Not saved" in operator.post(address, again).text
    operator.post(address, opened(operator, address) | {"text": "Later."})
    assert "Later." in operator.post(address, again | {"replaces": 2}).text
    operator.post(address, again | {"replaces": 3})
    assert specialist.articles.get().text == "Mine."


def test_a_stale_delete_is_refused(operator, specialist, address):
    operator.post(address, opened(operator, address) | {"text": "Theirs."})
    assert operator.post(f"{address}delete/", {"revision": 1}).status_code == 409
    assert operator.post(f"{address}delete/", {"revision": 2}).url == ARTICLES
    assert not specialist.articles.exists()


def test_a_member_reads_and_tries_but_is_offered_no_change(teammate, address):
    member = logged_in(teammate)
    assert "Save article" not in member.get(address).text
    assert "Delete" not in member.get(ARTICLES).text
    assert tried(member, DELIVERY["title"]).context["verdict"] == "article"


def test_an_import_reports_what_it_did_and_can_be_taken_back(operator, specialist, address):
    response = upload(operator, "faq.csv", TABLE)
    assert "2 new" in response.text
    assert "2 already the same" in upload(operator, "faq.csv", TABLE).text
    edited = f"{ARTICLES}{specialist.articles.get(text='Yes.').id}/"
    operator.post(edited, opened(operator, edited) | {"text": "Gladly."})
    operator.post(f"{ARTICLES}take-back/", form_in(response.text, "added"))
    assert {each.text for each in specialist.articles.all()} == {"Gladly.", DELIVERY["text"]}


def test_a_bad_upload_names_its_cause(operator, specialist):
    response = upload(operator, "manual.pdf", b"%PDF-1.4 cut off")
    assert "Nothing was imported" in response.text and "manual.pdf" in response.text
    assert "Choose a file first." in operator.post(f"{ARTICLES}import/").text
    assert not specialist.articles.exists()


def test_a_trial_shows_the_reply_that_a_customer_gets(model, operator, api):
    api.configure(answered_by="engine")
    api.ok("post", "articles/", DELIVERY | {"text": MARKUP, "url": "https://shop.example/d"})
    response = tried(operator, DELIVERY["title"])
    assert response.context["reply"] == api.say(DELIVERY["title"])["messages"][0]["text"]
    assert escape(MARKUP) in response.text and MARKUP not in response.text


def test_a_trial_says_what_comes_before_the_articles(operator, api, address):
    api.publish("track", flow("track", ask("number")))
    api.publish("refunds", guidance("refund", answer="Within a week."))
    for text, words in {
        "track: how long does delivery take?": "A skill takes it",
        "refund": "Within a week.",
        "talk to a human": "Handed over",
        "thanks": "Small talk",
        "zebra": "Not answered",
        " ": "Type a question first.",
        "x" * (limits.MESSAGE_CHARS + 1): "at most",
    }.items():
        assert words in tried(operator, text).text, text[:40]
