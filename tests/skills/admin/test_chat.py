import html
import json
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from skills.editor.chat import TestChat
from skills.editor.result_names import names_read
from skills.editor.typed_data import data_of
from skills.models import Skill
from skills.services.definition import Definition
from skills.services.validation.parsing import parse
from tests.admin_client import SUPPORT, logged_in
from tests.definitions import EMAIL, ask, call, call_flow, end, flow, guidance, say, when
from tests.executions.runtime.order_flow import ORDER_FLOW

SCRIPT = "<script>alert(1)</script>"
with_tool = pytest.mark.usefixtures("tool")


class Chat:
    """The test chat of a new skill, as its page would use it."""

    def __init__(self, client, api, definition, slug="mine"):
        api.ok("post", "skills/", {"slug": slug, "definition": guidance("x")})
        self.client, self.slug, self.token = client, slug, ""
        self.edit(definition)

    @property
    def skill(self):
        return Skill.across_organizations.get(slug=self.slug)

    def edit(self, definition):
        Skill.across_organizations.filter(slug=self.slug).update(draft=definition)

    def post(self, **fields):
        url = f"{SUPPORT}skills/{self.slug}/chat/"
        return self.client.post(url, {"token": self.token, **fields}, headers={"HX-Request": "1"})

    def send(self, text="", **fields):
        """The bot's messages."""
        response = self.post(text=text, **fields)
        assert response.status_code == 200, response.content
        self.html, self.shown = response.content.decode(), response.context
        self.words = html.unescape(strip_tags(self.html))
        self.token, self.trail = self.shown["token"], json.loads(self.shown["trail"])
        return [said.text for said in self.shown["said"]]

    def press(self, label):
        return self.send(button=dict(self.shown["buttons"])[label])

    def answer(self, do="answer", **result):
        return self.send(do=do, result_name=list(result), result_value=list(result.values()))


@pytest.fixture
def chat_on(operator, api):
    return lambda definition, **options: Chat(operator, api, definition, **options)


@with_tool
def test_a_draft_runs_with_a_typed_result_and_nothing_is_written(chat_on):
    chat = chat_on(ORDER_FLOW)
    with CaptureQueriesContext(connection) as queries:
        assert chat.send("my order") == ["number?"]
        assert chat.send("A7") == []
        assert chat.shown["call"]["names"] == ["status"]
        assert chat.trail["current"] == "found"
        assert chat.post(text="hello?").status_code == 400
        assert chat.answer(status="lost") == ["Order A7 is lost."]
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
    assert chat.trail["path"] == ["number", "found", "done"]
    assert chat.shown["collected"].rows == [("number", "A7"), ("found / status", "lost")]
    first, second = TestChat.unsealed(chat.token, chat.skill).turns
    assert (first.sent["text"], first.seen.action, second.seen.action) == ("my order", "ask", "end")
    results = [(each.tool, each.body) for each in second.events if each.type == "tool_answered"]
    assert results == [("lookup", {"status": "lost"})]


def test_only_an_author_really_calls_a_tool(chat_on, teammate, request):
    mock = request.getfixturevalue("tool")
    chat = chat_on(ORDER_FLOW)
    author, chat.client = chat.client, logged_in(teammate)
    chat.send("order"), chat.send("A7")
    assert "Really call it" not in chat.words
    assert (chat.post(do="call").status_code, mock.requests) == (403, [])
    chat.client = author
    assert chat.send(do="call") == ["Order A7 is shipped."]
    assert [sent.json for sent in mock.requests] == [{"number": "A7", "source": "bot"}]


def test_a_call_that_an_edit_has_changed_is_shown_again_before_it_is_made(chat_on, request):
    mock = request.getfixturevalue("tool")
    chat = chat_on(flow("go", call("c", "lookup", arguments={"n": {"value": 1}})))
    chat.send("go")
    chat.edit(flow("go", call("c", "lookup", arguments={"n": {"value": 2}})))
    chat.send(do="call")
    assert (chat.shown["call"]["arguments"].rows, mock.requests) == ([("n", "2")], [])
    assert "played again" in chat.words


@with_tool
def test_two_calls_in_one_turn_one_pasted_and_one_failed(chat_on):
    second = call("b", "lookup", on_failure_step_id="sorry")
    chat = chat_on(flow("go", call("a", "lookup", "b"), second, end("sorry", "{{a}} {{b.status}}")))
    chat.send("go"), chat.send(do="answer", pasted="[1, 2]")
    assert chat.send(do="fail", status="404") == ["1, 2 404"]


@with_tool
def test_a_sensitive_answer_is_never_shown(chat_on):
    check = call("check", "lookup", "bye", arguments={"code": "code"})
    chat = chat_on(flow("go", ask("code", "check", sensitive=True), check, end("bye", "{{check}}")))
    chat.send("go"), chat.send("zebra 9911")
    assert "zebra" not in chat.html
    assert chat.answer(echo="got zebra 9911") == ["got ••••"]
    assert "zebra" not in chat.html


def test_buttons_answer_their_question(chat_on):
    question = ask("ok", "bye", validation={"type": "yes_no"})
    chat = chat_on(flow("go", question, end("bye", "You said {{ok}}")) | {"trigger": {}})
    chat.send(do="start")
    _, no = (html.unescape(each) for each in re.findall(r'"button" value="(.*?)"', chat.html))
    assert chat.send(button=json.dumps(json.loads(no) | {"in_reply_to": "older"})) == ["ok?"]
    assert chat.send(button=no)[0].lower() == "you said no"


def test_a_run_follows_edits_until_its_question_is_gone(chat_on):
    chat = chat_on(flow("go", ask("a", "b"), ask("b")))
    chat.send("go")
    chat.edit(flow("go", ask("a", "b"), ask("b", prompt="Reworded, {{a}}?", sensitive=True)))
    assert chat.send("Sam") == ["Reworded, Sam?"]
    chat.edit(flow("go", ask("a")))
    assert chat.send("zebra") == []
    assert "no longer in the draft" in chat.words
    assert "zebra" not in chat.html


def test_a_call_pauses_the_draft_and_comes_back_to_it(chat_on, api):
    chat = chat_on(
        flow("go", call_flow("who", "identity", "bye"), end("bye", "{{who.bye}} {{thread}}"))
    )
    assert "There is no live flow" in chat.post(text="go").text
    api.publish("identity", flow("identify", ask("bye", name="Inner")))
    assert chat.send("go") == ["bye?"]
    assert "Paused: Flow, at “who”" in chat.words
    assert "Went to “Inner”" in chat.words
    assert (chat.trail["path"], chat.trail["current"]) == (["who"], "who")
    assert chat.send("Sam") == ["Sam test"]
    assert chat.trail == {"path": ["who", "bye"], "current": None, "finished": True}


@with_tool
def test_a_called_flows_tool_is_asked_for_what_the_draft_reads_too(chat_on, api):
    api.publish("find", flow("find", call("order", "lookup", "ok"), end("ok", "{{order.id}}")))
    chat = chat_on(
        flow("go", call_flow("found", "find", "bye"), end("bye", "{{found.order.status}}"))
    )
    chat.send("go")
    assert chat.shown["call"]["names"] == ["id", "status"]
    assert chat.answer(id="A7", status="lost") == ["A7", "lost"]


def test_a_live_flow_calls_the_draft(chat_on, api):
    chat = chat_on(flow("go", ask("a")))
    api.ok("post", "skills/mine/publish/")
    api.publish("outer", flow("outer", call_flow("sub", "mine")))
    chat.edit(flow("go", ask("a", prompt="Edited?")))
    assert chat.send("outer") == ["Edited?"]


def test_a_call_that_is_edited_away_ends_both_runs(chat_on, api):
    api.publish("identity", flow("identify", ask("name")))
    chat = chat_on(flow("go", call_flow("who", "identity")))
    chat.send("go")
    chat.edit(flow("go", ask("who")))
    assert chat.send("Sam") == []
    assert "no longer in the draft" in chat.words
    assert "Paused" not in chat.words


def test_an_offer_to_resume_is_pressed_and_the_early_value_is_kept(chat_on, api):
    api.publish("hours", flow("opening hours", end("bye", "Nine to five.")))
    day = ask("day", "email", validation={"type": "date"})
    steps = day, ask("email", "bye", validation=EMAIL), end("bye", "To {{email}}")
    chat = chat_on(flow("book", *steps))
    chat.send("book for sam@example.com")
    assert chat.shown["pending"].rows == [("email", "sam@example.com")]
    chat.send("opening hours")
    assert "Offered to go back" in chat.words
    assert chat.shown["paused"][0]["pending"].rows == [("email", "sam@example.com")]
    assert chat.press("Yes")[-1] == "day?"
    assert chat.send("tomorrow")[-1] == "To sam@example.com"


def test_a_chat_with_a_clarifying_question_and_a_call_passes_as_a_saved_test(chat_on, api):
    api.publish("identity", flow("identify", ask("email", validation=EMAIL)))
    steps = call_flow("who", "identity", "bye"), end("bye", "{{who.email}} in {{thread}}")
    chat = chat_on(flow("cancel my order", *steps, title="Cancel an order"))
    api.ok("post", "skills/mine/publish/")
    chat.send("do not cancel my order", time_zone="Asia/Dubai")
    chat.press("Cancel an order")
    assert chat.send("sam@example.com") == ["sam@example.com in test"]
    saved = chat.client.post(f"{SUPPORT}skills/mine/chat/save/", {"token": chat.token})
    page = chat.client.get(f"{SUPPORT}tests/{saved.context['test'].id}/")
    assert page.context["result"].passed
    assert "Asia/Dubai" in page.text


def test_the_customers_time_zone_decides_their_today(chat_on):
    chat = chat_on(flow("go", ask("day", validation={"type": "date"})))
    days = set()
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):  # 25 hours apart
        chat.send(do="start"), chat.send("today", time_zone=zone)
        days.update(chat.shown["collected"].rows)
    assert len(days) == 2


def test_the_draft_ranks_as_it_will_once_published(chat_on, api):
    chat = chat_on(flow("go", say("s", "mine")))
    api.ok("post", "skills/mine/publish/")
    api.publish("a-rival", flow("go", say("s", "rival")))
    assert chat.send("go") == ["rival"]
    chat.edit(flow("go", say("s", "mine, edited")))
    assert chat.send("go") == ["mine, edited"]
    api.ok("post", "skills/mine/publish/")
    assert "mine, edited" in json.dumps(api.say("go")["messages"])


def test_another_skills_run_stays_on_its_version(chat_on, api):
    api.publish("other", flow("other", ask("q", "bye"), end("bye", "first")))
    chat = chat_on(flow("go", ask("q")))
    chat.send("other")
    assert chat.trail["current"] is None
    api.publish("other", flow("other", ask("q", "bye"), end("bye", "second")))
    assert chat.send("fine") == ["first"]


def test_guidance_is_tried_with_its_switch_off_and_with_what_the_host_would_send(chat_on, api):
    api.configure(prompt_assembler_enabled=False)
    trigger = {"intents": ["refund"], "conditions": [when("context.plan.paid", "eq", True)]}
    chat = chat_on(guidance(trigger=trigger, instructions=SCRIPT))
    extras = {"context_name": ["plan.paid", ""], "context_value": ["yes", ""], "language": "ar"}
    chat.send(SCRIPT, intent="refund", **extras)
    assert "Guidance is switched off" in chat.words
    assert "Reply in Arabic" in chat.words
    assert (chat.html.count("&lt;script&gt;alert"), SCRIPT in chat.html) == (2, False)


@pytest.mark.parametrize(
    ("draft", "advice"),
    [
        (flow("go", say("hi", "Hi", "gone")), 'hi: There is no step "gone".'),
        ({"steps": 7, SCRIPT: 1}, "Name: This is required."),
    ],
)
def test_a_draft_with_errors_says_what_to_fix(chat_on, draft, advice):
    response = chat_on(draft).post(text="go")
    assert response["HX-Retarget"] == "#chat-problems"
    assert advice in " ".join(html.unescape(strip_tags(response.content.decode())).split())


def test_a_token_serves_only_its_own_skill(chat_on):
    mine, other = chat_on(guidance("a")), chat_on(guidance("b"), slug="other")
    mine.send("a")
    assert "Restart" in other.post(text="b", token=mine.token).json()["detail"]


@with_tool
@pytest.mark.parametrize(
    ("is_paused", "fields"),
    [
        (False, {"token": "é"}),
        (False, {"token": "stale"}),
        (False, {"do": "answer"}),
        (False, {"text": "x" * 20_001}),
        (False, {"language": "not one"}),
        (False, {"time_zone": "Mars"}),
        (False, {"button": "{"}),
        (False, {"context_name": "", "context_value": "1"}),
        (False, {"context_name": "today", "context_value": "1"}),
        (False, {"context_name": "context", "context_value": "1"}),
        (True, {"do": "dance"}),
        (True, {"do": "answer", "pasted": "{"}),
        (True, {"do": "answer", "pasted": json.dumps("x" * 300_000)}),
        (True, {"do": "fail", "status": "teapot"}),
        (True, {"do": "answer", "result_name": ["a", "a"], "result_value": [1, 2]}),
        (True, {"do": "answer", "result_name": ["a", "a.b"], "result_value": [1, 2]}),
        (True, {"do": "answer", "result_name": ["a.1"], "result_value": [1]}),
    ],
)
def test_bad_input_is_refused_in_words(chat_on, is_paused, fields):
    chat = chat_on(flow("go", call("c", "lookup")))
    if is_paused:
        chat.send("go")
    response = chat.post(**fields)
    assert response.status_code in (400, 413)
    assert response.json()["detail"]


def test_typed_rows_become_data():
    rows = {"a.0.n": "1.5", "a.1.n": "007", "ok": "No", "word": '"no"', "blank": " "}
    assert data_of(rows.items()) == {"a": [{"n": 1.5}, {"n": "007"}], "ok": False, "word": "no"}
    assert data_of([("", "plain text")]) == "plain text"


def test_the_names_suggested_are_those_that_the_flow_reads():
    items = {"type": "choice", "options_from": {"path": "order.items", "value": "sku"}}
    steps = [
        call("order", "lookup", "item"),
        ask("item", "bye", prompt="{{order}} {{order.total}}", validation=items),
        end("bye", "{{item.price}} {{context.order.plan}}"),
    ]
    definition = parse(Definition, flow("go", *steps))
    assert names_read(definition, definition.steps[0]) == ["total", "items.0.sku", "items.0.price"]


def test_a_drafts_examples_are_tried_with_scores_and_near_misses(api, operator):
    parcels = ["where is my parcel", "has my parcel shipped", "track the parcel"]
    api.publish("parcels", guidance(trigger={"examples": parcels}, name="Parcels"))
    examples = ["I want my money back", "give the money back", "can I get my money back"]
    chat = Chat(operator, api, guidance(trigger={"examples": examples}))
    chat.send("my money back please")
    assert re.search(r"Matched “Guidance” by meaning \(likeness \d+%\)", chat.words)
    assert "Not close enough in meaning: “Parcels”" in chat.words
    assert api.say("my money back please")["abstain"]
