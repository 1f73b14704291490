"""What an OpenAPI schema promises, as a listing that a later schema can be held to.

A listing has a line for each operation, and under it one for each parameter and field, with its
types, its enum values and whether it is required. The names of the schema's components play no
part, since callers never see them.
"""

import json
import re
from collections import defaultdict

_TYPES = {"string", "integer", "number", "boolean", "array", "object", "null"}
_SENT = ("query", "header", "request")


def surface_of(document):
    """{operation: {place: facts}}"""
    return {
        f"{method.upper()} {path}": _places(document, operation)
        for path, operations in document["paths"].items()
        for method, operation in operations.items()
    }


def _places(document, operation):
    places = defaultdict(set)

    def walk(place, schema, inside=()):
        facts = places[place]
        if (reference := schema.get("$ref")) and reference not in inside:
            named = document["components"]["schemas"][reference.rpartition("/")[2]]
            walk(place, named, (*inside, reference))
        if tagged := schema.get("discriminator"):
            for tag, reference in tagged["mapping"].items():
                walk(f"{place}<{tag}>", {"$ref": reference}, inside)
            return
        for option in (each for key in ("anyOf", "oneOf", "allOf") for each in schema.get(key, ())):
            walk(place, option, inside)
        kinds = schema.get("type", [])
        facts.update([kinds] if isinstance(kinds, str) else kinds)
        values = [schema["const"]] if "const" in schema else schema.get("enum", [])
        facts.update(json.dumps(value).replace(" ", r"\u0020") for value in values)
        for name, field in schema.get("properties", {}).items():
            walk(f"{place}.{name}", field, inside)
            if name in schema.get("required", ()):
                places[f"{place}.{name}"].add("required")
        for key, suffix in (
            ("items", "[]"),
            ("additionalProperties", "{}"),
            ("propertyNames", "#"),
        ):
            if schema.get(key) and isinstance(schema[key], dict):
                walk(place + suffix, schema[key], inside)

    def walk_body(place, body):
        places[place] |= {*body.get("content", ()), *(["required"] if body.get("required") else [])}
        for content in body.get("content", {}).values():
            walk(place, content["schema"])

    for parameter in operation.get("parameters", ()):
        if parameter["in"] != "path":  # those are in the operation's own line
            place = f"{parameter['in']}:{parameter['name']}"
            walk_body(place, parameter)
            walk(place, parameter["schema"])
    if "requestBody" in operation:
        walk_body("request", operation["requestBody"])
    for status, response in operation["responses"].items():
        walk_body(status, response)
    return dict(places)


def write_listing(surface):
    return "".join(
        f"{operation}\n" + "".join(f" {' '.join([at, *sorted(places[at])])}\n" for at in places)
        for operation, places in sorted(surface.items())
    )


def read_listing(text):
    surface = {}
    for line in text.splitlines():
        if not line.startswith(" "):
            places = surface[line] = {}
        else:
            place, *facts = line.split()
            places[place] = set(facts)
    return surface


def breaches(promised, present):
    """Each way in which a caller written for `promised` could fail against `present`."""
    found = []
    for operation, places in promised.items():
        if operation in present:
            found += (f"{operation}: {each}" for each in _breaches(places, present[operation]))
        else:
            found.append(f"{operation} is gone")
    return found


def _breaches(promised, present):
    for place, facts in promised.items():
        if place not in present:
            yield f"{place} is gone"
            continue
        is_sent = place.startswith(_SENT)
        kept = present[place] | ({"required"} if is_sent else set())
        kept |= {"integer"} if is_sent and "number" in kept else set()
        for fact in sorted(facts - kept):
            yield f"{place} is no longer {fact}"
        if not is_sent and facts & _TYPES:
            yield from (f"{place} may now be {kind}" for kind in (present[place] - facts) & _TYPES)
    for place, facts in present.items():
        holder = place.rpartition(".")[0]  # inside something new, anything may be required
        is_demanded = place.startswith(_SENT) and (not holder or holder in promised)
        if is_demanded and "required" in facts - promised.get(place, set()):
            yield f"{place} has become required"


def unannounced(found, changelog, release):
    """The breaches that no entry of the changelog since that release names, with their route."""
    since, heading, _ = changelog.partition(f"\n## {release}")
    assert heading, f"The changelog has no section for {release}."
    entries = [" ".join(entry.split()) for entry in re.split(r"\n(?:- |#|\n)", since)]
    return [each for each in found if not any(_names(entry, each) for entry in entries)]


def _names(entry, breach):
    """Routes are written as the docs write them, and a field by its last name."""
    breach = breach.replace("/api/v1/orgs/{org}", "O").replace("O/specialists/{specialist}", "S")
    route, place, what = re.fullmatch(r"(\S+ \S+?)(?:: (\S+))? (.*)", breach).groups()
    subject = re.split("[.:]", place)[-1] if place else route
    return f"`{route}`" in entry and f"`{subject}` {what}" in entry
