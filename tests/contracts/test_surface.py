"""The OpenAPI schema keeps whatever a release has promised."""

from copy import deepcopy

import pytest
from django.test import Client

from tests.contracts.frozen import each_release
from tests.contracts.surface import breaches, read_listing, surface_of, write_listing

ORG = "/api/v1/orgs/{org}/"
TOOL, TURNS = f"{ORG}tools/{{name}}/", f"{ORG}turns/"
SPECIALIST = f"{ORG}specialists/{{specialist}}/"
MESSAGE, SKILL = f"POST {SPECIALIST}messages/", f"POST {SPECIALIST}skills/"


@pytest.fixture(scope="module")
def document():
    return Client().get("/api/schema/").json()


@each_release
def test_nothing_that_a_release_promised_is_lost(release, document):
    promised = read_listing((release / "api.txt").read_text())
    assert MESSAGE in promised
    assert breaches(promised, surface_of(document)) == []


def breaches_after(document, change):
    changed = deepcopy(document)
    change(changed["paths"], changed["components"]["schemas"])
    return breaches(read_listing(write_listing(surface_of(document))), surface_of(changed))


def parameter(paths, name):
    return next(each for each in paths[TURNS]["get"]["parameters"] if each["name"] == name)


def add_field(model, name, schema, *, required):
    model["properties"][name] = schema
    model["required"] += [name] if required else []


BREAKING = {
    f"GET {TURNS} is gone": lambda paths, _: paths.pop(TURNS),
    f"PATCH {TOOL} is gone": lambda paths, _: paths[TOOL].pop("patch"),
    f"DELETE {TOOL}: 204 is gone": lambda paths, _: paths[TOOL]["delete"]["responses"].pop("204"),
    f"GET {TURNS}: query:thread is gone": lambda paths, _: parameter(paths, "thread").update(
        name="conversation"
    ),
    f"GET {TURNS}: query:thread has become required": lambda paths, _: parameter(
        paths, "thread"
    ).update(required=True),
    f'GET {TURNS}: query:action is no longer "ask"': lambda paths, _: parameter(paths, "action")[
        "schema"
    ]["enum"].remove("ask"),
    f"{MESSAGE}: request.region is gone": lambda _, models: models["TurnRequest"]["properties"].pop(
        "region"
    ),
    f"{MESSAGE}: request.region has become required": lambda _, models: models["TurnRequest"][
        "required"
    ].append("region"),
    f"{MESSAGE}: request.tenant has become required": lambda _, models: add_field(
        models["TurnRequest"], "tenant", {"type": "string"}, required=True
    ),
    f"{MESSAGE}: request.thread is no longer number": lambda _, models: add_field(
        models["TurnRequest"], "thread", {"type": "string"}, required=False
    ),
    f"{MESSAGE}: 200.messages[].choices[].label is gone": lambda _, models: models["Choice"][
        "properties"
    ].pop("label"),
    f"{MESSAGE}: 200.reply is no longer required": lambda _, models: models["TurnResponse"][
        "required"
    ].remove("reply"),
    f"{MESSAGE}: 200.reply may now be null": lambda _, models: add_field(
        models["TurnResponse"], "reply", {"type": ["string", "null"]}, required=False
    ),
    f'{MESSAGE}: 200.action is no longer "end"': lambda _, models: models["TurnResponse"][
        "properties"
    ]["action"]["enum"].remove("end"),
    f"{SKILL}: request.definition.steps[]<end>.messages is gone": lambda _, models: models[
        "EndStep"
    ]["properties"].pop("messages"),
}


@pytest.mark.parametrize("breach", BREAKING)
def test_a_breaking_change_is_named(document, breach):
    assert breach in breaches_after(document, BREAKING[breach])


def test_the_schema_may_grow(document):
    def grow(paths, models):
        request, response = models["TurnRequest"], models["TurnResponse"]
        paths[f"{ORG}new/"] = paths[TURNS]
        add_field(request, "more", deepcopy(request), required=False)
        add_field(response, "more", {"type": "string"}, required=True)
        request["required"].remove("text")
        response["properties"]["action"]["enum"].append("wait")
        models["Renamed"] = models.pop("Choice")
        models["ReplyMessage"]["properties"]["choices"]["items"] = {"$ref": "#/Renamed"}

    assert breaches_after(document, grow) == []
