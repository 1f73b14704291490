"""The OpenAPI schema keeps whatever a release has promised, but for what the changelog names."""

from copy import deepcopy

import pytest
from django.test import Client

from tests.contracts.frozen import each_release
from tests.contracts.surface import breaches, read_listing, surface_of, unannounced, write_listing
from tests.server import ROOT

ORG = "/api/v1/orgs/{org}/"
TOOL, TURNS = f"{ORG}tools/{{name}}/", f"{ORG}turns/"


@pytest.fixture(scope="module")
def document():
    return Client().get("/api/schema/").json()


@each_release
def test_nothing_that_a_release_promised_is_lost_unannounced(release, document):
    promised = read_listing((release / "api.txt").read_text())
    assert f"GET {TURNS}" in promised
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert unannounced(breaches(promised, surface_of(document)), changelog, release.name) == []


@pytest.mark.parametrize(
    ("changelog", "accepted"),
    [
        ("- In `GET O/turns/`,\n  `reply` may now be null.\n\n## 1.0", [0]),
        ("- `GET O/turns/` is gone.\n\n## 1.0", [1]),
        ("- In `GET S/`, `reply` may now be null.\n\n## 1.0", []),
        ("- In `GET O/turns/`, `reply` is gone.\n- `reply` may now be null.\n\n## 1.0", []),
        ("\n## 1.0\n\n- `GET O/turns/` is gone.", []),
    ],
)
def test_a_break_is_accepted_only_where_the_changelog_names_it(changelog, accepted):
    found = [f"GET {TURNS}: 200.results[].reply may now be null", f"GET {TURNS} is gone"]
    refused = [each for at, each in enumerate(found) if at not in accepted]
    assert unannounced(found, changelog, "1.0") == refused


class Edit:
    """A copy of the schema to change."""

    def __init__(self, document):
        self.document = deepcopy(document)
        self.paths, self.models = self.document["paths"], self.document["components"]["schemas"]

    def filter(self, name):
        return next(each for each in self.paths[TURNS]["get"]["parameters"] if each["name"] == name)

    def fields(self, model):
        return self.models[model]["properties"]

    def required(self, model):
        return self.models[model]["required"]

    def demand(self, model, name):
        self.fields(model).setdefault(name, {"type": "string"})
        self.required(model).append(name)

    def breaches(self, original):
        promised = read_listing(write_listing(surface_of(original)))
        return breaches(promised, surface_of(self.document))


BREAKING = {
    f"GET {TURNS} is gone": lambda e: e.paths.pop(TURNS),
    f"PATCH {TOOL} is gone": lambda e: e.paths[TOOL].pop("patch"),
    "204 is gone": lambda e: e.paths[TOOL]["delete"]["responses"].pop("204"),
    "query:thread is gone": lambda e: e.filter("thread").update(name="conversation"),
    "query:thread has become required": lambda e: e.filter("thread").update(required=True),
    'query:action is no longer "ask"': lambda e: e.filter("action")["schema"]["enum"].remove("ask"),
    "request.region is gone": lambda e: e.fields("TurnRequest").pop("region"),
    "request.region has become required": lambda e: e.demand("TurnRequest", "region"),
    "request.tenant has become required": lambda e: e.demand("TurnRequest", "tenant"),
    "request.thread is no longer number": lambda e: e.fields("TurnRequest")["thread"][
        "anyOf"
    ].pop(),
    "request.definition.steps[]<end>.name is gone": lambda e: e.fields("EndStep").pop("name"),
    "200.messages[].choices[].label is gone": lambda e: e.fields("Choice").pop("label"),
    "200.reply is no longer required": lambda e: e.required("TurnResponse").remove("reply"),
    "200.reply may now be null": lambda e: e.fields("TurnResponse")["reply"].update(type="null"),
    '200.action is no longer "generate"': lambda e: e.fields("TurnResponse")["action"][
        "enum"
    ].remove("generate"),
}


@pytest.mark.parametrize("breach", BREAKING)
def test_a_breaking_change_is_named(document, breach):
    BREAKING[breach](edit := Edit(document))
    assert any(found.endswith(breach) for found in edit.breaches(document))


def test_the_schema_may_grow(document):
    edit = Edit(document)
    edit.paths[f"{ORG}new/"] = edit.paths[TURNS]
    edit.fields("TurnRequest")["more"] = edit.models["AbandonRequest"]
    edit.required("TurnRequest").remove("text")
    edit.demand("TurnResponse", "more")
    edit.fields("TurnResponse")["action"]["enum"].append("wait")
    edit.models["Renamed"] = edit.models.pop("Choice")
    for model in ("ReplyMessage", "ConversationMessage"):
        edit.fields(model)["choices"]["items"] = {"$ref": "#/components/schemas/Renamed"}
    assert edit.breaches(document) == []
