import pytest

from executions.admin import transcript
from executions.models import Execution, Turn
from skills.models import AuditEntry, Version
from tests.admin_client import logged_in
from tests.definitions import ask, call, end, flow, guidance
from tests.executions.admin.history import (  # noqa: F401
    CONVERSATIONS,
    RUNS,
    SCRIPT,
    history,
    run_url,
    transcript_url,
)

pytestmark = pytest.mark.usefixtures("history")


def statuses(thread):
    runs = Execution.across_organizations.filter(thread__name=thread).order_by("started_at")
    return [run.status for run in runs]


def test_a_transcript_tells_why(operator):
    assert "answer to “<bdi>Which order</bdi>”" in operator.get(transcript_url("done")).text
    assert "Handed over to a person" in operator.get(transcript_url("human")).text
    assert "Be helpful." in operator.get(transcript_url("guided")).text


def test_a_pressed_button_shows_its_label(operator, api):
    size = {"type": "choice", "options": [{"value": "s", "label": "Small"}, "large"]}
    api.publish("size", flow("size", ask("size", validation=size)))
    api.say("size")
    api.say("", choice="s")
    assert 'customer" dir="auto">Small<' in operator.get(transcript_url("t")).text


def test_a_long_thread_is_paged(operator, api, monkeypatch):
    monkeypatch.setattr(transcript, "TURNS_EACH_WAY", 2)
    for n in range(7):
        api.say(str(n))

    def shown(**query):
        page = operator.get(transcript_url("t"), query).context["transcript"]
        return page.has_earlier, "".join(each.turn.text for each in page.turns), page.has_later

    assert shown() == (False, "0123", True)
    assert shown(at=3) == (True, "1234", True)
    assert shown(at=6) == (True, "456", False)
    for bad in ("x", "-1", "9" * 30, "²"):
        assert operator.get(transcript_url("t"), {"at": bad}).status_code == 400


def test_a_run_is_drawn_on_its_own_version(operator, api):
    api.publish("order", flow("order", end("rewritten")))
    page = operator.get(run_url("done"))
    assert page.context["path"] == ["number", "done"]
    assert "Which order" in str(page.context["graph"])
    assert "rewritten" not in page.text


def test_a_run_that_was_left_has_none_of_the_next_ones_steps(operator, api):
    api.publish("mail", flow("mail", ask("address", validation={"type": "email"})))
    api.say("mail")
    api.say("my order")
    page = operator.get(run_url("t"))
    assert page.context["path"] == ["address"]
    assert [each.turn.text for each in page.context["transcript"].turns] == ["mail", "my order"]


@pytest.mark.parametrize("damage", [[{"type": "unheard_of"}], "not a list"])
def test_damage_leaves_the_bubbles(operator, damage):
    Turn.across_organizations.update(trace=damage)
    Turn.across_organizations.filter(number=1).update(response=damage)
    Version.across_organizations.update(definition=damage)
    Execution.across_organizations.update(collected_data=damage)
    for url in (transcript_url("done"), run_url("done")):
        page = operator.get(url).text
        assert all(text in page for text in ("my order", "number?", "can no longer be read"))
    for url in (CONVERSATIONS, RUNS):
        assert b"done" in b"".join(operator.get(url, {"export": "csv"}).streaming_content)


def test_users_text_stays_text(operator, api, tool):
    tool.answer({SCRIPT: SCRIPT})
    question = ask("a", "b", prompt=SCRIPT, name=SCRIPT)
    api.publish("x", flow("xyz", question, call("b", "lookup", arguments={"a": "a"}), name=SCRIPT))
    api.publish("y", guidance(SCRIPT, instructions=SCRIPT))
    api.configure(name=SCRIPT)
    for text in ("xyz", SCRIPT, SCRIPT):
        api.say(text, SCRIPT)
    assert "ms (status 200)" in operator.get(transcript_url(SCRIPT)).text
    for url in (CONVERSATIONS, RUNS, transcript_url(SCRIPT), run_url(SCRIPT)):
        page = operator.get(url, {"q": SCRIPT}).text
        assert "&lt;script&gt;" in page
        assert "<script>alert" not in page
        assert "<img src=x" not in page


def test_an_author_abandons_a_run(operator, teammate):
    member, url = logged_in(teammate), run_url("open")
    assert "Abandon the run" not in member.get(url).text
    assert member.post(f"{url}abandon/").status_code == 403
    assert statuses("open") == ["in_progress"]
    assert "The run is abandoned" in operator.post(f"{url}abandon/", follow=True).text
    assert statuses("open") == ["abandoned"]
    entry = AuditEntry.across_organizations.get(action="run.abandon")
    assert (entry.actor, entry.details) == ("owner", {"skill": "order"})


def test_an_old_page_does_not_abandon_the_next_run(operator, api):
    api.say("order", "done")
    assert "over already" in operator.post(f"{run_url('done')}abandon/", follow=True).text
    assert statuses("done") == ["completed", "in_progress"]
    assert not AuditEntry.across_organizations.filter(action="run.abandon").exists()
