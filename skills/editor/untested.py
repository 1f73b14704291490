"""What no saved test reaches, as marks for the diagram and as a sentence."""

from typing import Any

from django.template.defaultfilters import pluralize

from skills.editor.graph import graph_of
from skills.services.saved_tests.coverage import Coverage


def marks_of(coverage: Coverage) -> dict[str, Any]:
    """By the keys of the graph. An arrow for several exits is marked if one of them is untested."""
    graph = graph_of(coverage.flow.definition.model_dump(mode="json"))
    ids = {node["key"]: node.get("id") for node in graph["nodes"]}
    steps, exits = set(coverage.untested_steps), set(coverage.untested_exits)
    arrows = ((edge["from"], edge["to"]) for edge in graph["edges"])
    return {
        "nodes": [key for key, step_id in ids.items() if step_id in steps],
        "edges": [f"{start}>{end}" for start, end in arrows if (ids[start], ids[end]) in exits],
    }


def in_words(coverage: Coverage) -> str:
    if not coverage.tests:
        return "No saved test reaches this flow."
    steps, total = len(coverage.untested_steps), len(coverage.flow.definition.steps)
    branches = sum(step_id in coverage.steps for step_id, _ in coverage.untested_exits)
    parts = [f"{steps} of its {total} steps"] if steps else []
    if branches:
        parts.append(f"{branches} branch{pluralize(branches, 'es')}")
    if not parts:
        return "Saved tests reach every step and branch of this flow."
    return f"In this flow, saved tests leave out {' and '.join(parts)}."
