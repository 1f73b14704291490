import re

import pytest

from executions.admin import transcript
from executions.inbox import actions as inbox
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
from tests.executions.channels.customers import Customer, add_channel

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
    assert 'customer" dir="ltr">Small<' in operator.get(transcript_url("t")).text
    assert "<bdi>Small</bdi>" in operator.get(CONVERSATIONS).text
    assert b",Small," in b"".join(operator.get(CONVERSATIONS, {"export": "csv"}).streaming_content)


def test_reasons_are_folded_and_name_skills_as_lists_do(operator, api):
    api.publish("gift-wrap", flow("wrap", ask("paper"), name="Wrapping a gift"))
    api.say("wrap")
    folded = operator.get(transcript_url("t")).text.partition('<details class="why">')[2]
    assert "Started the flow “<bdi>Wrapping a gift</bdi>”" in folded
    assert "gift-wrap" not in folded
    filters = operator.get(CONVERSATIONS).text
    assert '"gift-wrap">Wrapping a gift<' in filters
    assert '"refunds">Guidance (refunds)<' in filters


def test_an_abandon_leaves_a_mark_where_it_happened(operator, api):
    operator.post(f"{run_url('open')}abandon/")
    api.say("my order", "open")
    api.ok("post", "abandon/", {"thread": "open"})
    page = operator.get(transcript_url("open"))
    kinds = [kind for _, kind, _ in page.context["transcript"].entries]
    assert kinds == ["turn", "ended_run", "turn", "ended_run"]
    assert page.text.count("<bdi>owner</bdi> abandoned the") == 1
    assert "was abandoned, or" in page.text
    assert "<bdi>owner</bdi> abandoned the" in operator.get(run_url("open")).text


def test_a_channels_thread_shows_agents_and_ratings(operator, owner, teammate, specialist):
    customer = Customer(add_channel(specialist))
    for text in ("my order", "12", "talk to a human"):
        customer.says(text)
    customer.conversation.messages.filter(text="Ok").update(helpful=False)
    inbox.reply(owner.actor, customer.conversation, "How can I help?")
    customer.says("It is late")
    inbox.reply(owner.actor, customer.conversation, "Seems cross", private=True)
    inbox.release(owner.actor, customer.conversation)
    customer.says("shipping")
    url = transcript_url(customer.conversation.thread)
    page = operator.get(url).text
    told = ["Rated not helpful", "a human", "How can I help?", "It is late", "Seems cross"]
    places = [page.index(words) for words in [*told, ">shipping<"]]
    assert places == sorted(places)
    assert page.count("It is late") == 1
    members = logged_in(teammate).get(url).text
    assert ("How can I help?" in members, "Seems cross" in members) == (True, False)


def test_a_reply_runs_as_its_language_does(operator, api):
    api.publish("code", flow("رقمي", end("done", "R-123 هو رقمك")))
    api.say("رقمي", language="ar")
    api.say("رقمي", language="en")
    page = operator.get(transcript_url("t")).text
    assert re.findall(r'bot" dir="(\w+)">R-123', page) == ["rtl", "ltr"]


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
