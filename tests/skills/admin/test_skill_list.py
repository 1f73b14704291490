import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from skills.models import Version
from tests.admin_client import SUPPORT
from tests.definitions import ask, flow, guidance


@pytest.fixture(autouse=True)
def refunds(api):
    return api.publish("refunds", guidance("إعادة", name="Refunds"))


def listed(operator, **query):
    return [skill.slug for skill, _ in operator.get(SUPPORT, query).context["skills"]]


def test_each_state_is_shown(api, operator):
    api.ok("post", "skills/", {"slug": "draft", "definition": guidance("a")})
    for slug in ("changed", "off", "broken"):
        api.publish(slug, guidance(slug))
    api.ok("put", "skills/changed/", {"definition": guidance("other")})
    api.ok("put", "skills/off/toggle/", {"enabled": False})
    Version.across_organizations.filter(skill__slug="broken").update(definition=[])
    page = operator.get(SUPPORT).text
    for state in ("Draft", "Live, version 1", "Unpublished changes", "Disabled", "Broken"):
        assert f">{state}" in page


def test_search_reads_names_and_keywords_as_matching_does(api, operator):
    api.publish("shipping", guidance("deliver"))
    assert listed(operator, q="اعاده") == listed(operator, q="REFUND") == ["refunds"]
    assert listed(operator, q="%") == []


def test_the_banner_offers_the_switch_while_guidance_is_off(api, operator):
    assert "Switch guidance on" not in operator.get(SUPPORT).text
    api.configure(prompt_assembler_enabled=False)
    assert "Switch guidance on" in operator.get(SUPPORT).text
    operator.post(f"{SUPPORT}use-guidance/")
    assert api.say("اعاده")["source_refs"]


def test_a_duplicate_is_an_unpublished_copy(api, operator, refunds):
    for _ in range(2):
        operator.post(f"{SUPPORT}skills/refunds/duplicate/")
    copy = api.ok("get", "skills/refunds-copy-2/")
    assert copy["published_version"] is None
    assert copy["definition"] == {**refunds["definition"], "name": "Copy of Refunds"}


@pytest.mark.parametrize(("is_slug_taken", "slug"), [(False, "refunds"), (True, "refunds-2")])
def test_a_restored_skill_comes_back_switched_off(api, operator, refunds, is_slug_taken, slug):
    operator.post(f"{SUPPORT}skills/refunds/archive/")
    assert (listed(operator), listed(operator, archived="")) == ([], ["refunds"])
    if is_slug_taken:
        api.publish("refunds", guidance("new"))
    operator.post(f"{SUPPORT}archived/{refunds['id']}/restore/")
    restored = api.ok("get", f"skills/{slug}/")
    assert (restored["id"], restored["enabled"], restored["published_version"]) == (
        refunds["id"],
        False,
        1,
    )


def test_the_list_costs_the_same_queries_for_any_number_of_skills(api, operator):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            operator.get(SUPPORT)
        return len(captured)

    few = queries()
    for number in range(5):
        api.publish(f"skill-{number}", guidance("x"))
    assert queries() == few


def test_skills_without_a_title_are_marked(api, operator):
    operator.post(f"{SUPPORT}new-skill/", {"kind": "flow", "name": "Track", "title": "تتبع طلبي"})
    operator.post(f"{SUPPORT}new-skill/", {"starter": "feedback"})
    assert api.ok("get", "skills/track/")["definition"]["title"] == {"en": "تتبع طلبي"}
    assert len(listed(operator)) == 3
    assert operator.get(SUPPORT).text.count("No title") == 1


@pytest.mark.parametrize("action", ["toggle", "archive", "unpublish"])
def test_taking_down_a_called_flow_is_refused_with_its_callers(api, operator, action):
    api.publish("identity", flow("who", ask("email")))
    api.publish("returns", flow("return", {"id": "a", "type": "call_flow", "skill": "identity"}))
    response = operator.post(f"{SUPPORT}skills/identity/{action}/", headers={"HX-Request": "1"})
    assert (response.status_code, response.json()["code"]) == (409, "skill_in_use")
    assert 'called by the live flow "returns"' in response.json()["detail"]
    assert api.say("who")["action"] == "ask"


def test_a_language_that_the_engine_cannot_read_is_warned_of(operator):
    form = {"name": "Hilfe", "default_language": "de"}
    created = operator.post("/admin/orgs/acme/new-specialist/", form, follow=True)
    (warning,) = (str(message) for message in created.context["messages"])
    assert "German" in warning
    assert operator.get("/admin/orgs/acme/specialists/hilfe/settings/").context["warnings"]
