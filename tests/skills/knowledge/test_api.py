import pytest

from skills.models import AuditEntry
from skills.services import limits
from skills.services.errors import Invalid
from tests.api_client import Api
from tests.factories import SpecialistFactory
from tests.skills.api.samples import invalid_paths
from tests.skills.knowledge.samples import DELIVERY, PAYMENT, RETURNS, SHOP, found, save


def test_each_change_is_live_when_it_returns(api, organization):
    article = api.ok("post", "articles/", {**PAYMENT, "url": "https://shop.example/pay"})
    path = f"articles/{article['id']}/"
    assert api.ok("get", "articles/")["results"] == [api.ok("get", path)] == [article]
    [result] = api.ok("post", "articles/search/", {"text": "paypal?"})["results"]
    assert (result["id"], result["passage"]) == (article["id"], PAYMENT["text"])

    changed = api.ok("put", path, {**PAYMENT, "text": "Only cheques."})
    assert (changed["url"], changed["revision"]) == (None, 2)
    assert (found(api, "paypal?"), found(api, "cheques?")) == ([], ["Payment methods"])
    api.ok("put", path, {**PAYMENT, "enabled": False})
    assert found(api, "paypal?") == []
    api.ok("put", path, PAYMENT)
    assert found(api, "paypal?") == ["Payment methods"]
    api.ok("delete", path)
    assert found(api, "paypal?") == []
    actions = AuditEntry.objects.of(organization.id).values_list("action", flat=True)
    assert sorted(actions) == ["article.create", "article.delete", *["article.update"] * 3]


def test_a_stale_edit_is_refused(api):
    path = f"articles/{api.ok('post', 'articles/', RETURNS)['id']}/"
    api.ok("put", path, {**RETURNS, "text": "Mine.", "revision": 1})
    refused = api.request("put", path, {**RETURNS, "text": "Theirs.", "revision": 1})
    assert (refused.status_code, refused.json()["code"]) == (409, "stale_revision")
    assert api.ok("get", path)["text"] == "Mine."


@pytest.mark.parametrize(
    "bad",
    [
        {"title": " "},
        {"text": "\u200b\n"},
        {"url": "javascript:alert(1)"},
        {"url": "https://"},
        {"url": "https://shop.example/a\nb"},
        {"language": "English!"},
    ],
    ids=str,
)
def test_a_bad_field_is_named(api, bad):
    assert invalid_paths(api.request("post", "articles/", RETURNS | bad)) == list(bad)


def test_another_specialists_articles_are_not_found(api, specialist, organization):
    [article] = save(specialist, [PAYMENT]).created
    other = Api(SpecialistFactory(organization=organization, slug="sales"))
    assert found(other, "paypal") == []
    assert other.request("get", f"articles/{article.id}/").status_code == 404


def test_saving_many_finds_them_again_by_their_keys(specialist):
    first = save(specialist, SHOP)
    again = save(specialist, [RETURNS, DELIVERY | {"text": "Free."}], delete=["Payment methods"])
    assert (again.unchanged, again.updated) == ([first.created[0]], [first.created[1]])
    assert (again.created, again.deleted, specialist.articles.count()) == ([], 1, 2)


@pytest.mark.parametrize("limit", ["ARTICLES", "PASSAGES"])
def test_past_a_limit_nothing_is_saved(specialist, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    save(specialist, [RETURNS])
    with pytest.raises(Invalid, match="at most 2"):
        save(specialist, [DELIVERY, PAYMENT])
    assert specialist.articles.count() == 1
