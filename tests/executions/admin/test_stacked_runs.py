"""The pages of history, where one turn has moved several runs."""

import pytest

from executions.insights.funnel import funnel_of
from executions.models import Execution
from tests.definitions import ask, call_flow, end, flow
from tests.executions.outcomes.helpers import judged
from tests.executions.runtime.stack_flows import NUMBER

ACME = "/admin/orgs/acme/"


@pytest.fixture
def runs(api):
    """`inner` has failed and `outer`, whose question has the same id, is paused under `book`."""
    api.publish("inner", flow("inner", ask("n", "x", validation=NUMBER, max_attempts=1), end("x")))
    steps = call_flow("first", "inner", on_failure_step_id="n"), ask("n", validation=NUMBER)
    api.publish("outer", flow("outer", *steps))
    api.publish("book", flow("book", ask("seats")))
    for text in ("outer", "purple", "book"):
        api.say(text)
    return {run.skill.slug: run for run in Execution.across_organizations.all()}


def test_each_run_has_its_own_path_and_all_its_turns(operator, runs):
    for slug, path, texts in [
        ("outer", ["first", "n"], ["outer", "purple", "book"]),
        ("inner", ["n"], ["outer", "purple"]),
    ]:
        page = operator.get(f"{ACME}runs/{runs[slug].id}/").context
        assert page["path"] == path
        assert [each.turn.text for each in page["transcript"].turns] == texts


def test_a_rejected_answer_counts_for_the_flow_that_asked(runs):
    inner, outer = (funnel_of(runs[slug].version).stages["n"] for slug in ("inner", "outer"))
    assert [each.text for each in inner.rejected] == ["purple"]
    assert (outer.rejected, outer.waiting) == ([], 1)


def test_filters_find_a_run_that_did_not_speak_last(operator, runs):
    def found(path, **filters):
        return operator.get(ACME + path, filters).context["found"].rows

    assert found("runs/", status="paused") == [runs["outer"]]
    assert set(found("runs/", q="purple")) == {runs["inner"], runs["outer"]}
    assert [turn.text for turn in found("conversations/", skill="inner")] == ["purple"]
    assert [turn.text for turn in found("conversations/", status="paused")] == ["book"]


def test_abandoning_a_paused_run_leaves_none_open(operator, runs):
    url = f"{ACME}runs/{runs['outer'].id}/"
    assert "Abandon the run" in operator.get(url).text
    operator.post(f"{url}abandon/")
    assert not Execution.across_organizations.filter(completed_at=None).exists()


def test_a_clarifying_question_is_not_counted_as_a_flows_answer(operator, api):
    api.publish("cancel", flow("cancel my order", ask("why"), title="Cancel"))
    api.say("do not cancel my order")
    assert judged() == ["left"]
    [(_, _, result, _)] = operator.get(f"{ACME}conversations/", {"happened": "asked"}).context[
        "turns"
    ]
    assert result == "Asked which skill"
