from datetime import timedelta

import pytest

from skills.services.errors import TooLarge
from skills.services.flow.phrases import PHRASES
from skills.services.flow.tool_calls import ToolResult
from tests.definitions import EMAIL, ask, call, end, flow, guidance, say, when
from tests.skills.services.chat import Chat

APOLOGY = PHRASES["apology"]["en"]
HANDING_OVER = PHRASES["handing_over"]["en"]
SIGN_UP = flow("join", ask("email", "done", validation=EMAIL), end("done", "Hi {{email}}"))


def ending(turn):
    return turn.action, turn.execution.status, turn.execution.end_reason


def chain(length):
    return flow(
        "go",
        *[say(str(n), str(n), str(n + 1) if n < length else None) for n in range(1, length + 1)],
    )


def test_twenty_steps_are_allowed_and_the_next_one_fails_the_run():
    assert ending(Chat({"f": chain(20)}).say("go")) == ("end", "completed", "finished")
    turn = Chat({"f": chain(21)}).say("go")
    assert ending(turn) == ("transfer", "failed", "step_limit")
    assert turn.messages[-1].text == APOLOGY


def test_a_loop_does_not_flood_the_customer():
    assert Chat({"f": flow("go", say("a", "Hi", "a"))}).say("go").reply == f"Hi\n\n{APOLOGY}"


def test_steps_are_counted_across_tool_calls_each_with_its_own_id():
    calls = []
    chat = Chat(
        {"f": flow("go", call("a", "t", "a"))},
        tools=["t"],
        tool=lambda c: calls.append(c) or ToolResult(),
    )
    assert chat.say("go").transfer.code == "step_limit"
    assert len({each.id for each in calls}) == 20


def test_the_first_branch_that_holds_is_taken():
    branches = [
        {
            "conditions": [when("n", "gt", 5), when("context.vip", "eq", True)],
            "next_step_id": "vip",
        },
        {"conditions": [when("n", "gt", 5)], "next_step_id": "big"},
    ]
    fork = {"id": "c", "type": "condition", "branches": branches, "default_next_step_id": "small"}
    ends = [end(name, name) for name in ("vip", "big", "small")]
    chat = Chat({"f": flow("go", ask("n", "c", validation={"type": "number"}), fork, *ends)})
    for number, vip, reply in [("9", True, "vip"), ("9", False, "big"), ("1", True, "small")]:
        chat.say("go", context={"vip": vip})
        assert chat.say(number).reply == reply


def test_later_context_overrides_what_the_run_started_with():
    chat = Chat({"f": flow("go", ask("a", "b"), end("b", "{{context.x}}{{context.y}}"))})
    chat.say("go", context={"x": 1, "y": 2})
    assert chat.say("a", context={"y": 3}).reply == "13"


@pytest.mark.parametrize(
    ("messages", "reply"), [("Hold on.", "Hold on."), (None, HANDING_OVER), (" ", HANDING_OVER)]
)
def test_a_transfer_says_its_messages_and_never_its_reason(messages, reply):
    step = {"id": "t", "type": "transfer", "transfer_reason": "Damaged", "messages": messages}
    turn = Chat({"f": flow("go", {**step, "transfer_priority": "HIGH"})}).say("go")
    assert (turn.reply, *ending(turn)) == (reply, "transfer", "completed", "transferred")
    assert dict(turn.transfer) == {
        "code": "transferred",
        "reason": "Damaged",
        "priority": "HIGH",
        "team": None,
    }


def test_a_flow_that_ends_in_silence_still_answers():
    chat = Chat({"f": flow("go", ask("a"))})
    chat.say("go")
    assert chat.say("x").reply == PHRASES["finished"]["en"]


def test_an_empty_message_is_asked_again_and_not_counted():
    chat = Chat({"f": SIGN_UP})
    first = chat.say("join")
    for _ in range(4):
        turn = chat.say(" ")
        assert (turn.reply, turn.question_id) == ("email?", first.question_id)
    assert chat.state.run.attempts == 0


def test_choices_are_labelled_in_the_turns_language():
    options = [{"value": 1, "label": {"en": "One", "ar": "واحد"}}, {"value": 2}]
    chat = Chat({"f": flow("go", ask("a", validation={"type": "choice", "options": options}))})
    (message,) = chat.say("go", language="ar").messages
    assert [dict(c) for c in message.choices] == [
        {"value": 1, "label": "واحد"},
        {"value": 2, "label": "2"},
    ]


def test_only_a_rejected_sentence_in_another_script_changes_a_flows_language():
    chat = Chat({"f": flow("go", ask("a", "b"), ask("b", validation=EMAIL, max_attempts=9))})
    chat.say("go", language="ar")
    assert chat.say("a long accepted answer").language == "ar"
    assert chat.say("no idea").language == "ar"
    assert chat.say("I do not have one").language == "en"


def test_a_thread_keeps_its_language_through_a_message_without_letters():
    chat = Chat({})
    assert [chat.say(text).language for text in ("1", "مرحبا", "👍")] == ["en", "ar", "ar"]


def test_an_expired_run_is_abandoned_and_the_message_routed_afresh():
    chat = Chat({"f": SIGN_UP}, flow_timeout_minutes=10)
    chat.say("join")
    chat.now += timedelta(minutes=9)
    assert chat.say("bad").action == "ask"
    chat.now += timedelta(minutes=9)
    assert chat.say("bad").action == "ask"
    chat.now += timedelta(minutes=10)
    assert ending(chat.say("a@example.com")) == ("generate", "abandoned", "expired")


def test_a_phrase_is_overridden_language_by_language():
    chat = Chat({"f": SIGN_UP}, phrases={"cancelled": "Bye."})
    for language, reply in [("en", "Bye."), ("ar", PHRASES["cancelled"]["ar"])]:
        chat.say("join", language=language)
        assert chat.say("Never mind!").reply == reply


def test_a_running_flows_rule_sees_its_data():
    rule = {"conditions": [when("collected_data.a", "eq", "x"), when("urgency", "eq", "high")]}
    chat = Chat({"f": flow("go", ask("a", "b"), ask("b"), escalation_rules=[rule])})
    chat.say("go")
    assert chat.say("x", classification={"urgency": "high"}).action == "ask"
    turn = chat.say("y", classification={"urgency": "high"})
    assert ending(turn) == ("transfer", "abandoned", "escalated")


def test_matched_skills_rules_fire_in_rank_order_before_a_flow_starts():
    def ruled(priority, reason):
        rule = {
            "keywords": ["chargeback"],
            "reason": reason,
            "priority": "HIGH",
            "messages": "Wait.",
        }
        return guidance("join", priority=priority, escalation_rules=[rule])

    chat = Chat({"f": SIGN_UP, "late": ruled(2, "Second"), "early": ruled(1, "First")})
    assert chat.say("chargeback").action == "generate"
    turn = chat.say("join or chargeback")
    assert (turn.reply, turn.execution, turn.transfer.reason) == ("Wait.", None, "First")


def test_a_run_holds_at_most_a_megabyte():
    steps = [call(f"c{n}", "t", f"c{n + 1}") for n in range(5)]
    chat = Chat(
        {"f": flow("go", *steps, end("c5"))}, tools=["t"], tool=lambda _: ToolResult("x" * 250_000)
    )
    assert "1 MB" in chat.say("go").execution.collected_data["c4"]["error"]
    with pytest.raises(TooLarge, match="1 MB"):
        chat.say("go", context={"big": "x" * 1_100_000})


def test_placeholders_cannot_blow_a_text_up():
    chat = Chat({"f": flow("go", end("a", "{{message}}" * 1000))})
    assert len(chat.say("go " + "x" * 19_000).reply) == 50_000
