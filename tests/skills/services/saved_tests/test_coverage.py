from skills.editor.untested import in_words, marks_of
from skills.services.saved_tests.coverage import coverage_of
from skills.services.saved_tests.spec import Script
from skills.services.validation.parsing import parse
from tests.definitions import ask, end, flow, when
from tests.skills.services.chat import NOW, catalog_with


def sizes(words="Fine."):
    branches = [
        {"conditions": [when("size", "eq", size)], "next_step_id": "done"} for size in ("s", "m")
    ]
    decide = {"id": "decide", "type": "condition", "branches": branches}
    steps = ask("size", "decide"), decide | {"default_next_step_id": "none"}
    return catalog_with({"sizes": flow("size", *steps, end("done", words), end("none"))})


def coverage(*answers, draft=None, expect=None):
    live = sizes()
    turns = ([{"text": "size"}, {"text": each, "expect": expect or {}}] for each in answers)
    scripts, catalog = [parse(Script, {"turns": each}) for each in turns], draft or live
    return coverage_of(catalog.skills["id-sizes"], scripts, catalog, live, NOW)


def test_an_arrow_is_marked_until_each_of_its_branches_is_taken():
    edges = ["step 1>step 2", "step 1>step 3"]
    assert marks_of(coverage("s")) == {"nodes": ["step 3"], "edges": edges}
    assert in_words(coverage("s")).endswith("leave out 1 of its 4 steps and 2 branches.")
    assert marks_of(coverage("s", "m"))["edges"] == edges[1:]
    assert marks_of(coverage("s", "m", "l")) == {"nodes": [], "edges": []}


def test_a_test_that_guards_nothing_covers_nothing():
    assert coverage("s", expect={"reply": "Other."}).steps == set()
    assert "done" in coverage("s", expect={"reply": "Fine."}, draft=sizes("Other.")).steps
