"""The schema allows what the product takes, and says where it refuses."""

import pytest
from django.test import Client
from jsonschema import Draft202012Validator


@pytest.fixture(scope="module")
def document():
    return Client().get("/api/schema/").json()


def is_described(document, model, body):
    schema = {"$ref": f"#/components/schemas/{model}", "components": document["components"]}
    return Draft202012Validator(schema).is_valid(body)


@pytest.mark.parametrize("field", ["thread", "message_id"])
@pytest.mark.parametrize(
    ("value", "is_taken"),
    [("a" * 255, True), (7, True), (1.5, True), ("", False), ("a" * 256, False), (True, False)],
)
def test_a_name_is_a_short_text_or_any_number(api, document, field, value, is_taken):
    body = {"thread": "t", "text": "hi", field: value}
    assert api.request("post", "messages/", body).status_code == (200 if is_taken else 400)
    assert is_described(document, "TurnRequest", body) == is_taken


@pytest.mark.parametrize(
    ("name", "is_slug", "is_tool_name"),
    [("a-1_b", True, True), ("A--", False, True), ("-a", False, False), ("", False, False)],
)
def test_slugs_and_tool_names_have_their_patterns(api, document, name, is_slug, is_tool_name):
    tool = {"name": name, "function": "example_shop.order_lookup"}
    for path, model, body, is_taken in [
        ("specialists", "SpecialistSpec", {"slug": name}, is_slug),
        ("tools", "ToolSpec", tool, is_tool_name),
    ]:
        assert api.request("post", f"../../{path}/", body).status_code == (201 if is_taken else 400)
        assert is_described(document, model, body) == is_taken


@pytest.mark.parametrize("path", ["executions/", "turns/", "specialists/{specialist}/skills/"])
def test_an_empty_parameter_of_a_list_counts_as_not_given(api, document, path):
    api.publish("hello", {"name": "Hi", "steps": [{"id": "done", "type": "end"}]})
    api.ok("post", "start/", {"thread": "t", "skill": "hello"})
    parameters = document["paths"]["/api/v1/orgs/{org}/" + path]["get"]["parameters"]
    in_query = [each for each in parameters if each["in"] == "query"]
    assert all(each["allowEmptyValue"] for each in in_query)
    empty = {each["name"]: "" for each in in_query}
    assert len(api.ok("get", "../../" + path.format(specialist="support"), empty)["results"]) == 1


@pytest.mark.parametrize("offset", ["+23:59", "-16:00", "+00:00:01.5"])
def test_a_time_may_have_any_offset(api, offset):
    api.publish("hello", {"name": "Hi", "steps": [{"id": "done", "type": "end"}]})
    api.ok("post", "start/", {"thread": "t", "skill": "hello"})
    for name, count in {"started_after": 1, "started_before": 0}.items():
        listed = api.ok("get", "../../executions/", {name: f"2020-01-01T00:00:00{offset}"})
        assert len(listed["results"]) == count
