import pytest
from django.utils import timezone

from executions.channels import taking
from executions.models import ChannelMessage, Thread
from skills.jobs import queue
from skills.models import Job
from skills.services import limits
from skills.tools import ToolError
from skills.tools.hand_overs import ARGUMENTS
from tests.definitions import ask, flow
from tests.executions.channels.customers import Customer, add_channel, work
from tests.executions.channels.relay import work_later
from tests.skills.api.samples import URL, invalid_paths, refusal

PERSON = "I want to talk to a human"
CALLS = []


def open_ticket(arguments, call_id):
    CALLS.append((call_id, arguments))
    if len(CALLS) == 1:
        raise ToolError(f"Cannot file {arguments['messages'][0]['text']}")


@pytest.fixture
def desk(api, mock):
    api.ok("post", "../../tools/", {"name": "desk", "url": f"{mock.url}/tickets"})
    api.configure(hand_over_tool="desk")
    return mock


def jobs():
    return Job.objects.filter(kind="hand_over_tool")


def work_early():
    jobs().update(due_at=timezone.now().replace(year=2000))
    work()


def said(request):
    return [(message["from"], message["text"]) for message in request.json["messages"]]


def test_the_tool_is_told_once_with_no_secret_and_a_link_that_opens(api, desk, operator, settings):
    settings.SKILLENGINE_PUBLIC_URL = "https://bot.example"
    steps = [
        {"id": "pin", "type": "collect_input", "input_prompt": "PIN?", "input_key": "pin"}
        | {"sensitive": True, "next_step_id": "person"},
        {"id": "person", "type": "transfer", "transfer_reason": "Lost card"},
    ]
    api.publish("card", {"name": "Card", "trigger": {"keywords": ["card"]}, "steps": steps})
    api.say("my card 48151623 is lost")
    turn = api.say("48151623", message_id="m")
    api.say("48151623", message_id="m")
    api.ok("post", "evaluate/", {"text": PERSON})
    assert [job.arguments for job in jobs()] == [{"turn_id": turn["id"]}]
    api.say("afterwards")

    work()

    [request] = desk.requests
    assert list(request.json) == list(ARGUMENTS)
    assert (request.json["thread"], request.json["transfer"]) == ("t", turn["transfer"])
    assert request.json["collected_data"] == turn["execution"]["collected_data"] != {}
    assert [sender for sender, _ in said(request)][:3] == ["customer", "bot", "customer"]
    assert b"48151623" not in request.body and b"afterwards" not in request.body
    assert "Lost card" in operator.get(request.json["url"].removeprefix("https://bot.example")).text
    assert not jobs()


def test_a_hosts_own_hand_over_gives_the_last_messages(api, desk, monkeypatch):
    monkeypatch.setattr(limits, "HAND_OVER_MESSAGES", 3)
    for number in range(5):
        api.say(f"message {number}")
    turn = api.ok("post", "hand-over/", {"thread": "t", "reason": "Upset"})
    work()
    expected = [("customer", "message 3"), ("customer", "message 4"), ("bot", turn["reply"])]
    assert [said(request) for request in desk.requests] == [expected]


def test_on_a_channel_it_gets_what_agents_said_but_not_their_notes(specialist, desk):
    customer = Customer(add_channel(specialist))
    for text in ("A note", "A reply"):
        customer.says("hello")
        last = customer.conversation.messages.latest("number")
        ChannelMessage.across_organizations.filter(pk=last.pk).update(
            sender="agent", text=text, private=text == "A note"
        )
    customer.says(PERSON)
    work()
    [request] = desk.requests
    assert said(request) == [each for each in customer.transcript if each[1] != "A note"]
    assert request.json["url"].startswith("http://127.0.0.1:8000/admin/orgs/acme/conversations/")


def test_a_failure_shows_and_is_retried_with_the_same_call(api, desk, operator):
    desk.answer(status=503)
    api.say(PERSON)
    for _ in range(6):
        work_early()
    page = "/admin/orgs/acme/specialists/support/"
    assert (len(desk.requests), jobs().get().status) == (5, "given_up")
    assert "1 hand-over has not reached" in operator.get(f"{page}channels/").text
    assert "503" in operator.get("/admin/orgs/acme/jobs/").text

    desk.answer({})
    operator.post(f"{page}hand-overs/retry/")
    work()

    assert len(desk.requests) == 6
    assert len({(each.headers["Idempotency-Key"], each.body) for each in desk.requests}) == 1
    assert "not reached" not in operator.get(f"{page}channels/").text


def test_a_python_tools_own_error_is_not_stored(api, settings):
    CALLS.clear()
    settings.SKILLENGINE_PYTHON_TOOLS = {"ticket": f"{__name__}.open_ticket"}
    api.ok("post", "../../tools/", {"name": "desk", "function": "ticket"})
    api.configure(hand_over_tool="desk")
    api.say(PERSON)
    work()
    assert jobs().get().error == "The tool's function failed."
    work_early()
    assert (CALLS[0], jobs().count()) == (CALLS[1], 0)


def test_nothing_is_sent_of_an_erased_thread(api, desk):
    api.publish("orders", flow("order", ask("number")))
    api.say(PERSON)
    api.ok("post", "erase/", {"thread": "t"})
    assert not Thread.across_organizations.exists()
    api.say("my order")
    work()
    assert (desk.requests, jobs().count()) == ([], 0)


@pytest.mark.parametrize(
    "unfit", [{"method": "GET"}, {"parameters": {"type": "object", "required": ["order"]}}]
)
def test_the_tool_must_be_able_to_take_a_hand_over(api, desk, unfit):
    api.ok("post", "../../tools/", {"name": "unfit", "url": URL, **unfit})
    for name in ("unfit", "missing"):
        response = api.request("patch", "", {"hand_over_tool": name})
        assert invalid_paths(response) == ["hand_over_tool"]
    refusal(api.request("patch", "../../tools/desk/", unfit), 409, "tool_in_use")


def test_the_tool_stays_while_it_is_in_use(api, desk):
    refusal(api.request("delete", "../../tools/desk/"), 409, "tool_in_use")
    assert invalid_paths(api.request("patch", "../../tools/desk/", {"name": "other"})) == ["name"]
    api.configure(hand_over_tool=None)
    api.ok("delete", "../../tools/desk/")
    api.say(PERSON)
    assert not jobs()


@pytest.mark.parametrize("before", [[], ["hello"]])
def test_the_tool_is_told_even_if_no_turn_can_be_stored(
    specialist, desk, operator, monkeypatch, before
):
    customer = Customer(add_channel(specialist))
    for text in before:
        customer.says(text)
    monkeypatch.setattr(taking.runner, "take_turn", None)
    customer.writes("card 4111 1111 1111 1111")
    work_later(queue.MOST_ATTEMPTS + 1)

    [request] = desk.requests
    assert set(request.json) == set(ARGUMENTS)
    assert request.json["transfer"]["code"] == "interrupted"
    assert said(request)[-1] == ("customer", "card ••••")
    assert operator.get(request.json["url"]).status_code == 200
