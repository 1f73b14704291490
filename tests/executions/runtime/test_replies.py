"""What the engine's own replies give a host, and what a model is sent."""

import pytest

from executions.models import Turn
from executions.runtime import capacity
from skills.services.brain import history
from tests.definitions import ask, end, flow
from tests.executions.privacy.helpers import age, erase, raw_database, sweep
from tests.executions.runtime.order_flow import turns
from tests.executions.runtime.written import PLAIN, UNMATCHED, propose_refund
from tests.mock_model import calls
from tests.mock_tool import Answer


def earlier_texts(provider):
    return [text for _, text in provider.asked[-1].texts[:-1]]


def test_a_reply_is_stored_and_its_repeat_calls_nothing(api, provider):
    turn = api.say("a refund please", message_id="m", classification={"urgency": "high"})
    assert (turn["action"], turn["reply"]) == ("reply", "Hello from the model.")
    assert turn["classification"] == {"urgency": "high", "sentiment": "neutral"}
    assert api.say("a refund please", message_id="m") == turn
    assert len(provider.requests) == 1
    (stored,) = turns(api, action="reply")
    assert (stored["reply"], stored["classification"]) == (turn["reply"], turn["classification"])


def test_an_article_is_a_source_and_no_miss(api):
    api.configure(answered_by="engine")
    article = {"title": "Gift wrapping", "text": "Gift wrapping is free.", "url": "https://a.test/"}
    source = {"id": api.ok("post", "articles/", article)["id"], **article}
    del source["text"]
    evaluated = api.ok("post", "evaluate/", {"text": "gift wrapping"})
    turn = api.say("gift wrapping")
    assert turn["sources"] == evaluated["sources"] == turns(api)[0]["sources"] == [source]
    api.say("what is the capital of Peru?")
    stored = Turn.across_organizations.order_by("number").values_list("routing", "source_ids")
    assert list(stored) == [("article", source["id"]), ("missed", "")]


def test_evaluate_classifies_and_calls_no_model(api, provider):
    api.configure(classify="model", answered_by="host")
    evaluated = api.ok("post", "evaluate/", {"text": UNMATCHED})
    assert (set(evaluated["classification"]), provider.requests) == ({"sentiment", "urgency"}, [])


def test_a_turn_stored_before_there_were_sources_is_given_again(api):
    turn = api.say("hello", message_id="m")
    old = {key: each for key, each in turn.items() if key not in ("sources", "classification")}
    Turn.across_organizations.update(response=old)
    assert api.say("hello", message_id="m") == turn
    assert turns(api)[0]["sources"] == []


def test_one_turn_alternates_between_the_model_and_a_tool(api, tool, provider):
    looking = [calls("lookup", {"order": order}) for order in ("17", "18")]
    provider.script(calls("decide", {"skill": "refunds"}), *looking, "Both have shipped.")
    assert api.say("what became of 17 and 18")["reply"] == "Both have shipped."
    assert [request.json for request in tool.requests] == [{"order": "17"}, {"order": "18"}]


def test_the_history_is_the_threads_own_last_twenty_messages(api, provider):
    provider.script(lambda asked: f"Answer to {asked.last_text}")
    for number in range(12):
        api.say(f"refund {number}")
    api.say("refund of another customer", "other")
    api.say("refund at last")
    expected = [text for n in range(2, 12) for text in (f"refund {n}", f"Answer to refund {n}")]
    assert earlier_texts(provider) == expected
    assert [role for role, _ in provider.asked[-1].texts] == ["user", "assistant"] * 10 + ["user"]


def test_the_history_is_bounded_in_characters(api, provider):
    for number in range(8):
        api.say(f"refund {number} " + "word " * 1_000)
    api.say("refund")
    texts = earlier_texts(provider)
    assert max(map(len, texts)) == history.MESSAGE_CHARS
    assert sum(map(len, texts)) <= history.TOTAL_CHARS
    assert texts[-2].startswith("refund 7")


def test_a_turn_that_the_hosts_model_answered_has_no_reply(api, provider):
    api.configure(answered_by="host")
    assert api.say("refund one")["action"] == "generate"
    api.configure(answered_by="engine")
    api.say("refund two")
    assert {role for role, _ in provider.asked[-1].texts} == {"user"}
    assert b"refund one" in provider.requests[-1].body


@pytest.mark.parametrize("removal", ["erasure", "retention"])
def test_what_was_deleted_is_not_in_the_history(api, provider, removal):
    api.configure(retention_days=30)
    api.say("refund for Ingeborg")
    erase(api, "t") if removal == "erasure" else (age(31), sweep())
    api.say("refund")
    assert b"Ingeborg" not in provider.requests[-1].body


def test_no_secret_reaches_the_model_or_the_database(api, provider):
    api.publish("unlock", flow("unlock", ask("pin", "done", sensitive=True), end("done", "Done.")))
    api.say("unlock")
    api.say("zebra-4821")
    api.say("refund, my code was zebra-4821, my card 4111 1111 1111 1111")
    api.say("zebra-4821 went astray", context={"note": "zebra-4821"})
    api.say("refund")
    assert "••••" in earlier_texts(provider)
    for kept in (raw_database(), *(request.body for request in provider.requests)):
        assert b"zebra-4821" not in kept
        assert b"4111 1111" not in kept


def test_a_secret_written_before_it_was_asked_for_is_masked_in_the_history(api, provider):
    api.publish("unlock", flow("unlock", ask("pin", "done", sensitive=True), end("done", "Done.")))
    api.say("refund to Zebra-4821")
    api.say("unlock")
    api.say("Zebra-4821")
    api.say("refund")
    assert earlier_texts(provider)[0] == "refund to ••••"


def test_a_failed_model_gives_the_plain_reply(api, provider):
    provider.script(Answer({"error": "down"}, 500))
    turn = api.say("refund")
    assert (turn["action"], turn["reply"], turn["degraded"]) == ("reply", PLAIN, True)


@pytest.mark.parametrize("limit", [capacity.CALLING_MODELS, capacity.CALLING_ONE_MODEL])
def test_a_full_share_of_models_gives_the_plain_reply(api, provider, monkeypatch, limit):
    monkeypatch.setattr(limit, "size", 0)
    turn = api.say("refund")
    assert (turn["reply"], turn["degraded"], provider.requests) == (PLAIN, True, [])


def test_a_full_share_of_tools_is_told_to_the_model(api, tool, provider, monkeypatch):
    monkeypatch.setattr(capacity.CALLING, "size", 0)
    provider.script(calls("lookup", {"order": "17"}), "I cannot look just now.")
    assert api.say("refund order 17")["reply"] == "I cannot look just now."
    assert ("Too many" in str(provider.asked[-1].tool_results), tool.requests) == (True, [])


def test_a_yes_that_finds_the_share_of_tools_full_can_be_sent_again(
    api, tool, provider, monkeypatch
):
    propose_refund(api, provider)
    with monkeypatch.context() as patch:
        patch.setattr(capacity.CALLING, "size", 0)
        assert api.request("post", "messages/", {"thread": "t", "text": "yes"}).status_code == 503
    assert (api.say("yes")["reply"], len(tool.requests)) == ("It is on its way.", 1)
