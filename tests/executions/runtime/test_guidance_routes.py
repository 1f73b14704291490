import pytest

from tests.api_client import Api
from tests.definitions import guidance
from tests.factories import SpecialistFactory

RED_LINES = [{"rule": "No promises.", "pattern": "guarantee[ds]? a refund"}, {"rule": "Be kind."}]
REFUNDS = guidance("refund", red_lines=RED_LINES, tools=["lookup"])


@pytest.fixture
def refs(api, tool):
    api.publish("refunds", REFUNDS)
    return api.say("refund")["source_refs"]


def call_tool(api, refs, **fields):
    body = {"name": "lookup", "arguments": {"n": 1}, "source_refs": refs, **fields}
    return api.request("post", "call-tool/", body)


def test_a_draft_is_checked_against_the_versions_that_guided_it(api, refs):
    api.publish("refunds", guidance("refund"))
    api.ok("delete", "skills/refunds/")
    crossed = api.ok(
        "post", "check-reply/", {"text": "I GUARANTEE\n a  refund", "source_refs": refs * 2}
    )
    assert crossed == {"ok": False, "violations": [{"skill": "refunds", "rule": "No promises."}]}
    clean = api.ok("post", "check-reply/", {"text": "It may be refunded.", "source_refs": refs})
    assert clean == {"ok": True, "violations": []}


def test_a_ref_that_is_not_this_specialists_is_never_taken_for_clean(api, refs, organization):
    neighbour = Api(SpecialistFactory(organization=organization))
    for ref, status in [(refs[0], 404), ("nonsense", 400), (refs[0] + "9" * 30, 404)]:
        response = neighbour.request("post", "check-reply/", {"text": "x", "source_refs": [ref]})
        assert response.status_code == status


def test_the_model_calls_a_tool_that_its_guidance_offers(api, tool, refs):
    assert call_tool(api, refs, call_id="call_1").json() == {
        "ok": True,
        "result": {"status": "shipped"},
    }
    assert (tool.requests[0].json, tool.requests[0].headers["Idempotency-Key"]) == (
        {"n": 1},
        "call_1",
    )
    tool.answer({"detail": "No"}, status=404)
    failed = call_tool(api, refs).json()
    assert (failed["ok"], failed["result"]["status"]) == (False, 404)


@pytest.mark.parametrize("change", ["no refs", "unpublished", "no longer offered", "unbound"])
def test_a_tool_that_is_not_on_offer_is_not_called(api, tool, refs, change):
    match change:
        case "no refs":
            refs = []
        case "unpublished":
            api.ok("post", "skills/refunds/unpublish/")
        case "no longer offered":
            api.publish("refunds", guidance("refund"))
        case "unbound":
            api.configure(tools=[])
    assert (call_tool(api, refs).status_code, tool.requests) == (403, [])


def test_a_call_id_must_fit_in_a_header(api, refs):
    assert call_tool(api, refs, call_id="a\r\nb").json()["errors"][0]["path"] == "call_id"
