from datetime import timedelta

import pytest

from skills.services.text.masking import MASK
from tests.definitions import EMAIL, ask, call, call_flow, end, flow
from tests.skills.services.conversation.bookings import (
    DATE,
    FRIDAY,
    NUMBER,
    ORDER,
    THURSDAY,
    YES_NO,
    Desk,
    buttons,
)


def with_a_check(*checks, **fields):
    checks = checks or [ask("order", "email", validation=ORDER), ask("email", validation=EMAIL)]
    steps = [
        ask("day", "who", validation=DATE),
        call_flow("who", "check", "sure", **fields),
        ask("sure", prompt="{{who.order}} on {{day}}?", validation=YES_NO),
        end("sorry", "Not you"),
    ]
    return Desk({"main": flow("go", *steps), "check": flow("check", *checks)})


def statuses(turn):
    return {run.skill: run.end_reason or run.status for run in turn.executions}


def test_a_digression_ends_with_an_offer_to_go_back_with_the_data_kept():
    desk = Desk()
    assert statuses(desk.says("table", "tomorrow", "track")) == {
        "table": "paused",
        "track": "in_progress",
    }
    turn = desk.say("12345678")
    assert (turn.action, turn.offer, turn.execution.skill) == ("end", "resume", "track")
    assert buttons(turn) == ["yes", "no"]
    assert desk.press(turn, "yes").reply == "guests?"
    assert desk.say("2").reply == f"2 on {THURSDAY}?"


@pytest.mark.parametrize(
    ("texts", "status"),
    [
        (["no"], "cancelled"),
        (["2"], "in_progress"),
        (["opening hours?", "about that table"], "in_progress"),
        (["agent"], "escalated"),
    ],
)
def test_other_replies_to_the_offer_to_go_back(texts, status):
    turn = Desk().says("table", "tomorrow", "track", "12345678", *texts)
    assert (statuses(turn), turn.execution.collected_data["day"]) == ({"table": status}, THURSDAY)


def test_a_paused_run_expires():
    desk = Desk()
    desk.says("table", "track", "12345678")
    desk.now += timedelta(days=2)
    turn = desk.say("yes")
    assert (statuses(turn), turn.action, desk.state.paused) == (
        {"table": "expired"},
        "generate",
        (),
    )


def test_a_fifth_run_ends_the_oldest():
    names = ["one", "two", "three", "four", "five"]
    desk = Desk({name: flow(name, ask("email", validation=EMAIL)) for name in names})
    assert statuses(desk.says(*names))["one"] == "switched"
    assert [run.skill.slug for run in desk.state.paused] == names[1:4]


@pytest.mark.parametrize(
    ("text", "action", "skill"),
    [
        ("what are your opening hours?", "generate", "note"),
        ("can you track 12345678?", "end", "track"),
        ("the driver lost track of it and it came a week late", "end", "note"),
    ],
)
def test_only_a_clear_request_interrupts_a_question_that_takes_any_text(text, action, skill):
    turn = Desk({"note": flow("note", ask("note"))}).says("note", text)
    assert (turn.action, turn.execution.skill) == (action, skill)


def test_a_side_questions_prompt_names_the_open_question():
    assert "guests?" in Desk().says("table", "tomorrow", "opening hours?").prompt.text


def test_a_called_flow_gives_its_data_to_the_caller():
    desk = with_a_check()
    assert statuses(desk.says("go", "tomorrow")) == {"main": "paused", "check": "in_progress"}
    turn = desk.says("12345678", "a@example.com")
    assert (turn.reply, turn.execution.skill) == (f"12345678 on {THURSDAY}?", "main")
    assert statuses(turn) == {"check": "finished", "main": "in_progress"}


@pytest.mark.parametrize(("text", "reason"), [("cancel", "cancelled"), ("agent", "escalated")])
def test_leaving_a_called_flow_ends_both(text, reason):
    turn = with_a_check(on_failure_step_id="sorry").says("go", "tomorrow", text)
    assert (statuses(turn), len(turn.messages)) == ({"main": reason, "check": reason}, 1)


def test_a_caller_lasts_while_the_called_flow_is_active_and_expires_with_it():
    desk = with_a_check()
    desk.says("go", "tomorrow")
    for text in ("12345678", "hello"):
        desk.now += timedelta(hours=20)
        assert desk.say(text).execution.current_step_id == "email"
    desk.now += timedelta(hours=24)
    assert statuses(desk.say("x")) == {"main": "expired", "check": "expired"}


@pytest.mark.parametrize(("exit_", "action"), [("sorry", "end"), (None, "transfer")])
def test_a_failed_call_takes_the_callers_failure_path(exit_, action):
    desk = with_a_check(ask("order", validation=ORDER, max_attempts=1), on_failure_step_id=exit_)
    turn = desk.says("go", "tomorrow", "zebra")
    assert (turn.action, len(turn.messages), desk.state.paused) == (action, 1, ())


def test_values_and_corrections_cross_a_call_both_ways():
    desk = with_a_check()
    assert desk.says("go, order 12345678", "tomorrow").reply == "email?"
    assert desk.say("sorry, I meant Friday").messages[-1].text == "email?"
    assert desk.say("a@example.com").reply == f"12345678 on {FRIDAY}?"
    assert desk.say("no, the order is 87654321").messages[-1].text == f"87654321 on {FRIDAY}?"
    assert desk.say("go back").reply == "email?"


def test_a_called_flow_that_has_acted_is_not_run_again():
    desk = with_a_check(ask("order", "book", validation=ORDER), call("book", "book"))
    assert "too late" in desk.says("go", "tomorrow", "12345678", "no, on Friday").reply
    assert len(desk.calls["book"]) == 1


def test_a_called_flow_does_not_act_on_its_callers_unasked_value():
    steps = [ask("guests", "do", validation=NUMBER), call_flow("do", "sub", input={"n": "guests"})]
    sub = {"name": "Sub", "steps": [call("book", "book", arguments={"n": "n"})]}
    desk = Desk({"main": flow("go", *steps), "sub": sub})
    assert ("guests: 4" in desk.say("go for 4 guests").reply, desk.calls["book"]) == (True, [])
    assert (desk.say("yes").action, desk.calls["book"]) == ("end", [{"n": 4}])


def test_secrets_stay_secret_both_ways():
    code = {"regex": "[0-9]{6}"}
    main = flow(
        "go",
        ask("pin", "who", validation=code, sensitive=True),
        call_flow("who", "sub", "done", input={"given": "pin"}),
        call("done", "book", arguments={"code": "who.otp"}, tool_result_message="{{who.otp}}"),
    )
    otp = ask("otp", prompt="{{given}}?", validation=code, sensitive=True)
    desk = Desk({"main": main, "sub": flow("sub", otp)})
    turns = [desk.say(text) for text in ("go", "482193", "771245")]
    assert [turn.reply for turn in turns[1:]] == [f"{MASK}?", MASK]
    assert desk.calls["book"] == [{"code": "771245"}]
    assert not any(secret in str(turns) + str(desk.state) for secret in ("482193", "771245"))
