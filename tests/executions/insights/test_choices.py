"""What the reports make of a question about which skill the customer means."""

from datetime import timedelta

import pytest
from django.core.management import call_command
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext

from executions.models import Dismissal, Turn
from executions.privacy.retention import apply_retention
from tests.admin_client import SUPPORT
from tests.definitions import ask, flow
from tests.executions.insights.test_explaining import why
from tests.executions.insights.test_misses import MARKUP, PAGE, act, misses
from tests.executions.privacy.helpers import erase

TEXT = f"my card {MARKUP}"


def titled(title, **fields):
    return flow("card", ask("a"), title=title, name=title, **fields)


@pytest.fixture(autouse=True)
def two_skills(api):
    api.publish("lost", titled("Lost card"))
    api.publish("new", titled("New card"))


def choose(api, choice, text=TEXT, thread="t"):
    asking = api.say(text, thread=thread)
    assert sorted(asking["clarifying"]) == ["lost", "new"]
    return asking, api.say("", thread=thread, choice=choice)


def age_turns(**age):
    Turn.across_organizations.update(created_at=F("created_at") - timedelta(**age))


def test_a_choice_is_suggested_until_it_is_a_published_example(api, operator):
    choose(api, "lost")
    choose(api, "lost", thread="u")
    assert misses(api) == [
        {"texts": [TEXT], "count": 2, "nearest_skill": "lost", "chosen_skill": "lost"}
    ]
    page = operator.get(PAGE).content.decode()
    assert "Customers chose" in page
    assert MARKUP not in page
    act(operator, "add", TEXT, skill="lost")
    draft = api.ok("get", "skills/lost/")["definition"]
    assert draft["trigger"]["examples"] == [TEXT]
    api.publish("lost", draft)
    assert misses(api) == []


def test_none_of_these_is_a_miss(api):
    choose(api, "none")
    assert [(each["texts"], "chosen_skill" in each) for each in misses(api)] == [([TEXT], False)]


def test_a_question_that_gets_no_reply_becomes_a_miss(api):
    api.say(TEXT)
    assert misses(api) == []
    age_turns(hours=1)
    assert [each["texts"] for each in misses(api)] == [[TEXT]]


@pytest.mark.parametrize("way", ["erasure", "retention"])
def test_a_dismissal_goes_with_the_last_turn_that_has_its_text(api, operator, specialist, way):
    choose(api, "lost")
    act(operator, "dismiss", TEXT)
    assert (misses(api), Dismissal.across_organizations.count()) == ([], 1)
    if way == "erasure":
        erase(api, "t")
    else:
        api.configure(retention_days=1)
        age_turns(days=2)
        specialist.refresh_from_db()
        apply_retention(specialist)
    assert (misses(api), Dismissal.across_organizations.count()) == ([], 0)


def test_more_choices_take_no_more_queries(api):
    counts = []
    for number in range(3):
        choose(api, "lost", f"card {number}", f"t{number}")
        with CaptureQueriesContext(connection) as queries:
            misses(api)
        counts.append(len(queries))
    assert counts[1] == counts[2]


def test_the_reply_is_explained(api):
    _, reply = choose(api, "lost")
    assert [why(api, reply, slug)["reason"] for slug in ("lost", "new")] == ["chosen", "asked"]


def test_an_impact_shows_questions(api, operator):
    choose(api, "lost", "card")
    api.ok("put", "skills/lost/", {"definition": titled("Lost card", priority=-1)})
    move = {"text": "card", "count": 1, "before": None, "after": "lost"}
    found = api.ok("get", "skills/lost/impact/")
    assert (found["messages"], found["gained"]) == (1, [move | {"asked_before": ["new", "lost"]}])
    assert "a question that offers" in operator.get(f"{SUPPORT}skills/lost/impact/").text


def test_scoring_counts_a_question_apart(tmp_path, capsys):
    (cases := tmp_path / "cases.csv").write_text("text,label\nmy card,lost\nbirthday card,\n")
    call_command("score_skills", "acme", "support", cases)
    lines = {" ".join(line.split()) for line in capsys.readouterr().out.splitlines()}
    assert {"off 0.0 0.0 0.0 100.0 50.0", "off 100.0 100.0 100.0"} <= lines
