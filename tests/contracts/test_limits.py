"""Every string, list and map that the schema lets a caller send has a limit, which is enforced."""

import re
from dataclasses import dataclass
from functools import cache
from uuid import uuid4

import pytest
from django.test import Client

from executions.channels.kinds import ADAPTERS
from executions.models import Conversation
from skills.services import limits
from tests.server import ROOT

KEYWORDS = {"string": "maxLength", "array": "maxItems", "object": "maxProperties"}
BAD_ITEM = [[]]  # no list or map takes it, but those that take any JSON


@cache
def document():
    return Client().get("/api/schema/").json()


@dataclass(frozen=True)
class Place:
    name: str  # the model that has it, and the way from there
    path: tuple  # from the body
    kind: str
    most: int | None
    body: object  # a function that puts a value there

    def value(self, size):
        if self.kind == "string":
            return "a" * size
        if self.kind == "array":
            return [BAD_ITEM] * size
        return dict.fromkeys(map(str, range(size)), BAD_ITEM)


def places(schema, name="", path=(), body=lambda value: value):
    if reference := schema.get("$ref"):
        name = reference.rpartition("/")[2]
        schema = document()["components"]["schemas"][name]
    for way in (*schema.get("anyOf", ()), *schema.get("oneOf", ())):
        yield from places(way, name, path, body)
    kind = schema.get("type")
    if fields := schema.get("properties"):
        assert schema.get("additionalProperties") is False, name
        given = {key: each["const"] for key, each in fields.items() if "const" in each}
        given |= {key: REQUIRED[key] for key in REQUIRED if key in fields and not path}
        for key, field in fields.items():
            inside = lambda value, key=key: body(given | {key: value})  # noqa: E731
            yield from places(field, f"{name}.{key}", (*path, key), inside)
    elif kind in KEYWORDS and not {"enum", "const"} & schema.keys():
        yield Place(name, path, kind, schema.get(KEYWORDS[kind]), body)
        if items := schema.get("items"):
            yield from places(items, f"{name}[]", (*path, 0), lambda value: body([value] * 2))
        if isinstance(values := schema.get("additionalProperties"), dict):
            key = schema.get("propertyNames", {}).get("enum", ["en"])[0]
            yield from places(values, f"{name}{{}}", (*path, key), lambda value: body({key: value}))


REQUIRED = {"slug": "new"}  # or the route never looks at the definition


def operations():
    for url, methods in document()["paths"].items():
        for method, operation in methods.items():
            yield method, url, operation


def json_places(operation):
    content = operation.get("requestBody", {}).get("content", {})
    return places(content["application/json"]["schema"]) if "application/json" in content else ()


def test_everything_that_is_sent_has_a_limit():
    found = []
    for _, _, operation in operations():
        found += json_places(operation)
        for each in operation.get("parameters", ()):
            if each["in"] == "query":
                found += places(each["schema"], each["name"])
        if form := operation.get("requestBody", {}).get("content", {}).get("multipart/form-data"):
            found += places(form["schema"]["properties"]["file"], "file")
    assert len(found) > 500
    assert sorted({place.name for place in found if place.most is None}) == []


def test_the_docs_state_every_limit_of_the_schema():
    text = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    stated = {int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", text)}
    found = (place for _, _, operation in operations() for place in json_places(operation))
    shapes = (2, 5)  # a span of opening hours, and HH:MM
    assert {place.name for place in found if place.most not in (*stated, *shapes)} == set()


def test_the_docs_have_a_row_for_every_limit():
    """A row ends in a comment with the names of its constants, as in `<!-- STEPS -->`."""
    text = (ROOT / "docs/limits.md").read_text(encoding="utf-8")
    stated = {
        name: figures_in(row)
        for row, names in re.findall(r"(.*)<!-- (.*) -->", text)
        for name in names.split()
    }
    constants = {name: value for name, value in vars(limits).items() if name.isupper()}
    assert stated.keys() == constants.keys()
    assert {name for name, value in constants.items() if value not in stated[name]} == set()


def figures_in(row):
    units = {"KB": 2**10, "MB": 2**20, "GB": 2**30, "million": 10**6, "minutes": 60}
    found = re.findall(r"(\d[\d,]*) ?(\w*)", row)
    return {int(digits.replace(",", "")) * units.get(unit, 1) for digits, unit in found}


@pytest.mark.parametrize("kind", ADAPTERS)
def test_every_setting_of_a_channel_has_a_limit(kind):
    schema = ADAPTERS[kind].config_model.model_json_schema()
    assert [place.name for place in places(schema, kind) if place.most is None] == []


@pytest.fixture
def send(api, specialist):
    """Requests an operation's address, with something stored for each of its parameters."""
    flow = {"name": "Hi", "steps": [{"id": "done", "type": "end"}]}
    api.publish("hello", flow)
    api.ok("post", "skills/", {"slug": "later", "definition": flow})
    api.add_tool("it", function="example_shop.order_lookup")
    model = {"name": "it", "provider": "openai", "model": "m", "api_key": "k"}
    api.ok("post", "../../models/", model)
    channel = api.ok("post", "channels/", {"kind": "web"})["id"]
    now, owners = "2030-01-01T00:00Z", {"organization": specialist.organization}
    conversation = Conversation(
        **owners, specialist=specialist, channel_id=channel, created_at=now, updated_at=now
    )
    conversation.save()
    known = {
        "org": "acme",
        "specialist": "support",
        "slug": "hello",
        "name": "it",
        "channel": channel,
        "conversation": conversation.id,
        "test": api.ok("post", "tests/", {"name": "t", "turns": [{"text": "hi"}]})["id"],
        "article": api.ok("post", "articles/", {"title": "T", "text": "Text."})["id"],
        "review": api.ok("post", "skills/later/reviews/")["id"],
        "id": uuid4(),
    }
    client = Client()
    visitor = client.post(f"/chat/{channel}/visitors/", {}, "application/json").json()["token"]

    def send(method, url, body=None, query=None):
        token = visitor if url.startswith("/chat/") else api.key
        options = {"headers": {"Authorization": f"Bearer {token}"}, "query_params": query}
        if body is not None:
            options |= {"data": body, "content_type": "application/json"}
        return getattr(client, method)(url.format(**known), **options)

    return send


def limits_passed(response):
    assert response.status_code < 500, response.wsgi_request
    errors = response.json().get("errors", []) if response.status_code == 400 else []
    return [each for each in errors if "the limit of" in each["message"]], errors


def test_each_limit_holds_and_is_checked_before_the_items(send):
    """A place that several routes share is tried on the first, and a tenth of them on the rest."""
    faults, tried = [], set()
    for method, url, operation in operations():
        for number, place in enumerate(json_places(operation)):
            is_tried = (place.name, place.kind) in tried and number % 10
            model = place.name.partition(".")[0]
            if is_tried or place.name in FIXED or (place.most, model) in NOT_BY_LENGTH:
                continue
            tried.add((place.name, place.kind))
            path = ".".join(map(str, place.path)).removeprefix("definition.")
            under, _ = limits_passed(send(method, url, place.body(place.value(place.most))))
            over, errors = limits_passed(send(method, url, place.body(place.value(place.most + 1))))
            own = [each for each in over if each["path"].startswith(path)]
            inside = [e for e in errors if e["path"].startswith(f"{path}.") and e not in own]
            is_named = own and f"limit of {place.most:,} " in own[0]["message"]
            if any(each["path"] == path for each in under) or not is_named or inside:
                faults.append((method, url[-30:], place.name, under[:1], errors[:2]))
    assert len(tried) > 200
    assert not faults, "\n".join(map(str, faults))


FIXED = {"ToolSpecChanges.name", "ModelConnectionSpecChanges.name"}
# Their errors say what the value must be, or the web chat takes them as not given.
NOT_BY_LENGTH = {
    (2, "OpeningHours"),
    (5, "Validation"),
    (limits.CODE_CHARS, "VisitorMessage"),
}


def test_each_parameter_of_a_query_is_refused_past_its_limit(send):
    for method, url, operation in operations():
        for each in operation.get("parameters", ()):
            if each["in"] == "query" and (most := each["schema"].get("maxLength")):
                response = send(method, url, query={each["name"]: "a" * (most + 1)})
                assert response.status_code == 400, (url, each["name"])
                assert response.json()["errors"][0]["path"] == each["name"]
