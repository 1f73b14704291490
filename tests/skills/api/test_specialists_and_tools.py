import pytest

from skills.models import Specialist, Tool
from skills.services.settings import SpecialistSettings
from tests.api_client import Api
from tests.factories import SpecialistFactory
from tests.skills.api.samples import (
    URL,
    audit_log,
    everything_stored,
    flow,
    generation,
    invalid_paths,
    refusal,
)

TOOL = "../../tools/lookup/"


def test_a_specialist_needs_only_a_slug(api):
    created = api.ok("post", "../../specialists/", {"slug": "sales"})
    assert created["name"] == "sales"
    assert (created["region"], created["time_zone"]) == (None, None)
    assert created["prompt_assembler_enabled"] is True
    assert created.items() >= SpecialistSettings().model_dump(mode="json").items()
    listed = api.ok("get", "../../specialists/")["results"]
    assert listed == [created, api.ok("get", "")]
    refusal(api.request("post", "../../specialists/", {"slug": "sales"}), 409, "slug_taken")
    refusal(api.request("patch", "", {"slug": "sales"}), 409, "slug_taken")


def test_a_patch_changes_only_what_it_names(api, specialist):
    before = api.ok("get", "")
    assert api.configure(persona="Kind") == {**before, "persona": "Kind"}
    api.configure(persona="Kind")
    (entry,) = audit_log(specialist.organization)
    assert entry.details == {"changed": ["persona"], "generation": 1}
    assert generation(specialist) == 1


def test_a_plain_phrase_stays_in_the_language_it_was_written_in(api):
    api.configure(default_language="fr", phrases={"cancelled": "Annulé."})
    assert api.configure(default_language="en")["phrases"] == {"cancelled": {"fr": "Annulé."}}


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({"time_zone": "Mars/Olympus"}, "time_zone"),
        ({"default_language": 7}, "default_language"),
        ({"tools": ["theirs"]}, "tools.0"),
        ({"escalation_rules": [{}]}, "escalation_rules.0"),
        ({"slug": "Not a slug"}, "slug"),
    ],
)
def test_a_bad_setting_is_named(api, outsider, changes, path):
    Api(SpecialistFactory(organization=outsider.organization)).add_tool("theirs", url=URL)
    assert invalid_paths(api.request("patch", "", changes)) == [path]


def test_a_stored_setting_that_no_longer_parses_can_be_replaced(api, organization):
    Specialist.objects.of(organization.id).update(stored_settings={"time_zone": "Gone/Away"})
    assert api.configure(time_zone="Asia/Dubai")["time_zone"] == "Asia/Dubai"


def test_secrets_are_sealed_and_never_read_back(api, organization):
    secret = api.add_tool("lookup", url=URL, headers={"X-Key": "hunter2"})["signing_secret"]
    patched = api.ok("patch", TOOL, {"timeout_seconds": 3})
    assert (patched["timeout_seconds"], patched["header_names"]) == (3, ["X-Key"])
    tool = Tool.objects.of(organization.id).get()
    assert (tool.headers, tool.signing_secret) == ({"X-Key": "hunter2"}, secret)

    api.ok("patch", TOOL, {"headers": {"X-Key": "hunter3"}})
    visible = str(
        [patched, api.ok("get", TOOL), api.ok("get", "../../tools/"), everything_stored()]
    )
    assert not any(hidden in visible for hidden in (secret, "hunter2", "hunter3"))
    assert api.ok("patch", TOOL, {"headers": {}})["header_names"] == []


def test_a_tools_name_is_its_own_for_good(api):
    api.add_tool("lookup", url=URL)
    refusal(api.request("post", "../../tools/", {"name": "lookup", "url": URL}), 409, "slug_taken")
    assert invalid_paths(api.request("patch", TOOL, {"name": "other"})) == ["name"]
    assert api.ok("patch", TOOL, {"name": "lookup", "method": "GET"})["method"] == "GET"


def test_changing_a_tool_refreshes_only_the_specialists_that_have_it(api, specialist):
    other = SpecialistFactory(organization=specialist.organization)
    api.add_tool("lookup", url=URL)
    api.ok("patch", TOOL, {"description": "Finds an order"})
    assert (generation(specialist), generation(other)) == (2, 0)
    details = audit_log(specialist.organization)[-1].details
    assert details == {"changed": ["description"], "generations": {"support": 2}}


def test_a_tool_that_a_live_flow_calls_stays(api, organization):
    api.add_tool("lookup", url=URL)
    api.publish("orders", flow("lookup"))
    Api(SpecialistFactory(organization=organization, slug="earlier")).configure(tools=["lookup"])
    before = everything_stored()
    for response in (api.request("delete", TOOL), api.request("patch", "", {"tools": []})):
        assert "orders" in refusal(response, 409, "tool_in_use")["detail"]
    assert everything_stored() == before

    api.ok("post", "skills/orders/unpublish/")
    assert api.request("delete", TOOL).status_code == 204
    assert [each["tools"] for each in api.ok("get", "../../specialists/")["results"]] == [[], []]
    assert api.ok("get", "skills/orders/")["errors"][0]["path"] == "steps.1.tool_name"


def test_a_flow_cannot_come_back_without_its_tool(api):
    api.add_tool("lookup", url=URL)
    api.publish("disabled", flow("lookup"))
    api.ok("put", "skills/disabled/toggle/", {"enabled": False})
    api.publish("rewritten", flow("lookup"))
    api.publish("rewritten", flow())
    api.configure(tools=[])

    def bring_back():
        yield api.request("put", "skills/disabled/toggle/", {"enabled": True})
        yield api.request("post", "skills/rewritten/publish/", {"version": 1})

    for response in bring_back():
        refusal(response, 409, "tool_in_use")
    api.configure(tools=["lookup"])
    assert [response.status_code for response in bring_back()] == [200, 200]
