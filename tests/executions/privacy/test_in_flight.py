"""No request that is under way brings an erased thread back. Each has its own connection."""

import pytest
from django.db import connection

from executions.models import MessageVector, Waiter
from executions.privacy import erasing
from executions.runtime import store
from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from tests.executions.privacy.helpers import NAME, erase, paused_before, send, stored
from tests.executions.runtime.order_flow import ORDER_FLOW, turns
from tests.skills.semantic.samples import REFUND, taught
from tests.waiting import wait_until

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def asked(api, tool):
    api.publish("order", ORDER_FLOW)
    api.say("order", NAME)


def assert_refused(*futures):
    for future in futures:
        response = future.result()
        assert (response.status_code, response.json()["code"]) == (409, "thread_erased")
        assert "Retry-After" not in response


def wait_for_a_lock():
    """Until another connection waits for one. SQLite has only one, and cannot say."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            wait_until(
                lambda: cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchall()
            )


def test_a_turn_in_a_tool_call_and_one_in_line_behind_it(api, tool, asked, meanwhile):
    release = tool.hold()
    calling = meanwhile(lambda: send(api, "1", message_id="m"))
    tool.wait_for_requests(1)
    waiting = meanwhile(send, api, "hello?")
    wait_until(Waiter.objects.exists)
    erase(api)
    assert_refused(waiting)
    assert (stored(), Waiter.objects.count()) == ((0, 0, 0), 0)

    api.say("new here", NAME, message_id="m")
    release.set()
    assert_refused(calling)
    assert [turn["text"] for turn in turns(api)] == ["new here"]


def test_a_turn_that_is_about_to_join_the_line(api, tool, asked, meanwhile):
    release = tool.hold()
    calling = meanwhile(send, api, "1")
    tool.wait_for_requests(1)
    with paused_before(store, "join_queue") as arrival:
        waiting = meanwhile(send, api, "hello?")
        arrival()
        erase(api)
    release.set()
    assert_refused(waiting, calling)
    assert stored() == (0, 0, 0)


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("is_begun_again", [True, False])
def test_a_turn_that_is_deciding(api, meanwhile, is_first, is_begun_again):
    if not is_first:
        api.say("hello", NAME)
    with paused_before(store, "write") as arrival:
        deciding = meanwhile(send, api, "forget this")
        arrival()
        erase(api)
        if is_begun_again:
            api.say("new here", NAME)
    assert_refused(deciding)
    assert [turn["text"] for turn in turns(api)] == ["new here"] * is_begun_again
    assert stored()[0] == is_begun_again


def test_a_first_turn_that_would_call_a_tool_calls_none(api, tool, meanwhile):
    api.publish("order", ORDER_FLOW)
    body = {"thread": NAME, "skill": "order", "data": {"number": "1"}}
    with paused_before(store, "write") as arrival:
        starting = meanwhile(api.request, "post", "start/", body)
        arrival()
        erase(api)
    assert_refused(starting)
    assert (stored(), tool.requests) == ((0, 0, 0), [])


def test_a_first_turn_of_another_thread_is_not_refused(api, meanwhile):
    with paused_before(store, "write") as arrival:
        deciding = meanwhile(send, api, "hello", "another")
        arrival()
        erase(api)
    assert deciding.result().status_code == 200


def test_a_first_turn_that_has_not_committed_is_waited_for_and_erased(api, meanwhile):
    with paused_before(store, "_insert") as arrival:
        storing = meanwhile(send, api, "hello")
        arrival()
        erasure = meanwhile(erase, api)
        wait_for_a_lock()
    erasure.result()
    assert (storing.result().status_code, stored()) == (200, (0, 0, 0))


def test_a_first_turn_that_comes_before_the_erasure_has_committed(api, meanwhile):
    with paused_before(erasing, "missed_digests") as erasing_arrival:
        with paused_before(store, "write") as arrival:
            storing = meanwhile(send, api, "hello")
            arrival()
            erasure = meanwhile(erase, api)
            erasing_arrival()
        wait_for_a_lock()
    erasure.result()
    assert_refused(storing)
    assert stored() == (0, 0, 0)


def test_a_request_that_is_encoding_its_messages(use_model, api, meanwhile):
    use_model("english")
    api.configure(prompt_assembler_enabled=True)
    api.publish("refund", taught(REFUND))
    api.say("my neighbour keeps bees", NAME)
    api.say("the weather is fine", "another")
    with paused_before(OnnxEncoder, "encode") as arrival:
        misses = meanwhile(api.request, "get", "misses/")
        arrival()
        erase(api)
    assert misses.result().status_code == 200
    kept = MessageVector.across_organizations.values_list("turn__text", flat=True)
    assert list(kept) == ["the weather is fine"]


def test_erasures_and_turns_in_any_order_never_fail(api, tool, meanwhile):
    api.publish("order", ORDER_FLOW)
    talks = [meanwhile(lambda: [send(api, text) for text in ["order", "1"] * 3]) for _ in range(3)]
    for erasures in [meanwhile(lambda: [erase(api) for _ in range(6)]) for _ in range(2)]:
        erasures.result()
    codes = {response.json().get("code") for talk in talks for response in talk.result()}
    assert codes <= {None, "thread_erased"}
