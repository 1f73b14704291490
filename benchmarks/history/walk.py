"""Every address in the URL tables that answers a GET, so that a later page is measured too."""

from collections.abc import Iterator

from django.apps import apps
from django.urls import URLPattern, get_resolver, reverse
from django.urls.converters import UUIDConverter

from benchmarks.history.shop import Shop
from executions.api import urls as history_urls
from executions.models import Thread
from skills.admin.sites import site
from skills.api import urls as authoring_urls
from skills.models.tenancy import TenantModel

_PARTS = {"org": "demo", "specialist": "shop", "number": 1}
_PARTS |= dict.fromkeys(("skill", "slug"), "order") | dict.fromkeys(("tool", "name"), "lookup")
# The filters to try besides none: some that match much, and some that match nothing.
_OWNERS = ["specialist=shop", "specialist=quiet"]
_QUERIES = {
    "api-turns": [
        *_OWNERS, "thread={thread}", "thread={thread}&specialist=shop", "action=ask",
        "action=generate&specialist=shop", "abstain=true", "skill=order", "skill=unused",
    ],
    "api-executions": [
        *_OWNERS, "thread={thread}", "status=completed", "status=failed", "skill=order",
        "skill=unused", "skill_id={skill}", "skill=unused&status=completed",
        "started_before=2020-01-01T00:00Z",
    ],
    "api-conversations": [*_OWNERS, "state=waiting", "state=closed", "agent=nobody"],
    "api-explain": ["skill=order"],
    "admin:why": ["skill=order"],
    "admin:home": ["days=90"],
    "admin:conversations": [*_OWNERS, "q=order", "q=nowhere", "skill=unused", "happened=asked"],
    "admin:runs": [*_OWNERS, "q=nowhere", "skill=unused", "status=failed"],
    "admin:outcomes": ["outcome=handed_over", "reason=tool", "having=tokens"],
    "admin:inbox": ["folder=mine", "folder=bot", "folder=closed", "folder=closed&page=2"],
    "admin:audit": [*_OWNERS, "drafts=on", "skill={skill}", "skill={skill}&drafts=on"],
}  # fmt: skip


def addresses(shop: Shop) -> Iterator[tuple[str, str]]:
    """The name and address of each. One with an id is tried with a row of each kind."""
    models = [model for model in apps.get_models() if issubclass(model, TenantModel)]
    rows = (model.objects.of(shop.organization.id).first() for model in models)
    ids = [row.pk for row in rows if row]
    thread = Thread.objects.of(shop.organization.id).earliest("created_at")
    values = {"thread": thread.name, "skill": shop.specialist.skills.get(slug="order").pk}
    for name, pattern in _patterns():
        wanted = pattern.pattern.converters
        id_parts = [part for part in wanted if isinstance(wanted[part], UUIDConverter)]
        parts = {part: _PARTS.get(part, "none") for part in ("org", *wanted)}
        for query in ("", *(f"?{each}" for each in _QUERIES.get(name, ()))):
            for id_ in list(ids) if id_parts else ids[:1]:
                path = reverse(name, kwargs=parts | dict.fromkeys(id_parts, id_))
                address = path + query.format(**values)
                if (status := shop.client.get(address).status_code) != 404:
                    ids.insert(0, ids.pop(ids.index(id_)))  # the next page often wants the same
                    break
            assert status == 200 or not query, f"{name} refuses {query}"
            if status == 200:
                yield name + query, address


def _patterns() -> Iterator[tuple[str, URLPattern]]:
    assert get_resolver().url_patterns  # which adds the pages
    routes = (*history_urls.urlpatterns, *authoring_urls.urlpatterns)
    yield from ((route.name, route) for route in routes if route.name)
    yield from ((f"admin:{page.name}", page) for page in site.pages)
