"""Masking goes by where a value came from."""

import pytest

from skills.services import events
from skills.services.flow.phrases import PHRASES
from skills.services.flow.tool_calls import ToolResult
from skills.services.text.masking import MASK, mask_cards
from tests.definitions import ask, call, end, flow, guidance
from tests.skills.services.chat import Chat

CARDS = [{"id": "4417", "name": "Blue"}, {"id": "9052", "name": "Gold"}, {"id": "3", "name": "Old"}]
FROM_CARDS = {"type": "choice", "options_from": {"path": "context.cards", "value": "id"}}
NUMBER, CODE = {"type": "number"}, {"regex": r"\d{6}", "extract": True}
VISA, AMEX = "4111111111111111", "378282246310005"


@pytest.mark.parametrize("fields", [{"text": AMEX}, {"text": "", "choice": f"{MASK} (2)"}])
def test_an_option_that_is_shown_masked_can_still_be_chosen(fields):
    cards = [{"id": VISA}, {"id": AMEX}, {"id": "3"}]
    chat = Chat({"pay": flow("pay", ask("card", validation=FROM_CARDS))})
    choices = chat.say("pay", context={"cards": cards}).messages[-1].choices
    assert [choice.value for choice in choices] == [f"{MASK} (1)", f"{MASK} (2)", "3"]
    assert chat.say("", choice=MASK).action == "ask"
    assert chat.say(**fields).execution.collected_data == {"card": {"id": MASK}}
    assert chat.outcome.run.data == {"card": cards[1]}


def test_a_sensitive_choice_from_data_is_prefilled():
    question = ask("card", validation=FROM_CARDS, sensitive=True, prefill_from=["context.card"])
    chat = Chat({"pay": flow("pay", question)})
    answer = chat.say("pay", context={"cards": CARDS, "card": 9052})
    assert answer.execution.collected_data == {"card": MASK}
    assert chat.outcome.run.data == {"card": CARDS[1]}


def test_a_rejected_answer_does_not_rewrite_what_was_collected():
    code = ask("code", "done", validation={"regex": r"\d{6}"}, sensitive=True)
    chat = Chat({"f": flow("go", ask("order", "code"), code, end("done", "Order {{order}}"))})
    *_, last = map(chat.say, ["go", "12345678", "it is about order 12345678", "739158"])
    assert last.reply == "Order 12345678"
    assert last.execution.collected_data == {"order": "12345678", "code": MASK}


@pytest.mark.parametrize(
    ("keys", "validation"),
    [(("amount", "cvc"), {}), (("amount", "cvc"), NUMBER), (("cvc", "amount"), NUMBER)],
)
def test_an_amount_that_equals_a_secret_is_still_shown(keys, validation):
    questions = [
        ask(key, then, validation=validation, sensitive=key == "cvc")
        for key, then in zip(keys, [keys[1], "paid"], strict=True)
    ]
    said = "Charged {{amount}} USD. {{paid.note}} {{paid.echo.sum}} {{paid.echo.check}}"
    sent = {"sum": "amount", "check": "cvc"}
    chat = Chat(
        {"f": flow("go", *questions, call("paid", "t", arguments=sent, tool_result_message=said))},
        tools=["t"],
        tool=lambda sent: ToolResult({"note": "We took 250.", "echo": sent.arguments}),
    )
    *_, last = map(chat.say, ["go", "250", "250"])
    assert last.reply == f"Charged 250 USD. We took 250. 250 {MASK}"


def asking_secret(validation, then=None, **tool):
    """`login` asks for a secret, and `order` for a number that it sends to a tool."""
    secret = ask(
        "secret", "next", prompt="What is the code?", validation=validation, sensitive=True
    )
    step = call("r", "t", arguments={"text": "message"}, tool_result_message="Order {{number}}")
    skills = {
        "login": flow("login", secret, then or ask("next")),
        "order": flow("order", ask("number", "r", validation={"regex": r"\d{4,8}"}), step),
        "refund": guidance("refund"),
    }
    chat = Chat(skills, tools=["t"], **({"tool": lambda sent: ToolResult()} | tool))
    chat.say("login")
    return chat


@pytest.mark.parametrize(
    ("secret", "body"),
    [
        ("250", {"amount": "250.00", "fee": 250.5, "total": 250}),
        ("2026", {"eta": "2026-03-09"}),
        ("King", {"tracking": "1Z99", "note": "Your booking", "king": 1}),
    ],
)
def test_a_commonplace_secret_is_not_cut_out_of_a_tools_answer(secret, body):
    step = call("next", "t", arguments={"secret": "secret"})
    chat = asking_secret({}, step, tool=lambda sent: ToolResult(body | {"echo": f"Got {secret}."}))
    assert chat.say(secret).execution.collected_data["next"] == body | {"echo": f"Got {MASK}."}


def test_an_article_keeps_the_words_that_were_typed_at_a_sensitive_question():
    layers = {"kb": {"text": "A refund in London."}, "context": {"text": "Said: London, refund"}}
    side_question = asking_secret(CODE).say("refund", layers=layers)
    chat = asking_secret({}, end("next"))
    chat.say("London")
    later = chat.say("refund", layers=layers)
    for turn, said in ((side_question, f"London, {MASK}"), (later, f"{MASK}, refund")):
        assert "A refund in London." in turn.prompt.text and f"Said: {said}" in turn.prompt.text


@pytest.mark.parametrize(
    ("validation", "typed", "quoted"),
    [
        ({}, "737", "737"),
        ({}, "my password is Tr0ub4dor9", "Tr0ub4dor9"),
        ({}, "Tr0ub4dor&3", "Tr0ub4dor&amp;3"),
        ({"regex": r"\S{16,}"}, "hunterHunter!", "hunterHunter!"),
        (CODE, "it's 482 19", "48219"),
        (CODE, "is 482193 the one?", "482193"),
    ],
)
def test_a_secret_or_an_attempt_is_known_when_the_host_quotes_it(validation, typed, quoted):
    chat = asking_secret(validation)
    for text in (typed, "cancel", "a", "b", "c"):
        chat.say(text)
    turn = chat.say("refund", layers={"context": {"text": f"Said: {quoted}"}})
    assert f"Said: {MASK}" in turn.prompt.text


@pytest.mark.parametrize(("typed", "again"), [("737", "737"), ("it is Tr0ub4dor9", "Tr0ub4dor9")])
def test_a_repeated_secret_is_not_the_next_answer(typed, again):
    chat = asking_secret({})
    chat.say(typed)
    assert chat.say(again).reply == f"{PHRASES['stray_secret']['en']}\n\nnext?"
    assert (chat.outcome.shown_text, chat.state.run.attempts) == (MASK, 0)


@pytest.mark.parametrize(
    ("texts", "reply"),
    [
        (["order", "one moment", "482193"], None),
        (["order", "482193", "482193"], f"Order {MASK}"),
        (["order", "12345678"], "Order 12345678"),
        (["cancel", "order", "482193"], "Order 482193"),
        (["it is about parcel 12345678", "482193", "x", "order", "12345678"], "Order 12345678"),
    ],
)
def test_what_may_be_a_late_code_is_used_only_if_it_is_sent_again(texts, reply):
    sent = []
    chat = asking_secret(CODE, tool=lambda call: sent.append(call.arguments) or ToolResult())
    *_, last = map(chat.say, texts)
    assert (last.messages[0].text if sent else None) == reply
    assert sent == ([{"text": texts[-1]}] if reply else [])


def test_a_part_of_a_sensitive_item_is_masked_as_an_argument_and_in_its_echo():
    question = ask("card", "r", validation=FROM_CARDS, sensitive=True)
    step = call("r", "t", arguments={"id": "card.id"}, tool_result_message="{{r.id}}")
    chat = Chat(
        {"f": flow("go", question, step)}, tools=["t"], tool=lambda c: ToolResult(c.arguments)
    )
    chat.say("go", context={"cards": CARDS})
    assert chat.say("9052").reply == MASK
    assert chat.outcome.all(events.ToolCalled)[0].arguments == {"id": MASK}
    assert chat.outcome.run.data["r"] == {"id": "9052"}


@pytest.mark.parametrize(
    "typed",
    [
        VISA,
        AMEX,
        "5555 5555 5555 4444",
        "2223-0031-2200-3222",
        "3782 822463 10005",
        "4111.1111.1111.1111",
        "4111 - 1111 - 1111 - 1111",
        "41 11 11 11 11 11 11 11",
        "6200000000000005",
        "٤١١١ ١١١١ ١١١١ ١١١١",
        "４１１１１１１１１１１１１１１１",
    ],
)
@pytest.mark.parametrize("sentence", ["{}", "card {}, thanks", "卡号{}谢谢", "({})."])
def test_a_card_number_is_masked(typed, sentence):
    assert mask_cards(sentence.format(typed)) == sentence.format(MASK)


def test_a_card_number_is_found_among_other_numbers():
    assert mask_cards("1234 4111 1111 1111 1111 12/27 123") == f"1234 {MASK} 12/27 123"
    assert mask_cards([f"{VISA} {AMEX}", int(VISA)]) == [f"{MASK} {MASK}", MASK]


@pytest.mark.parametrize(
    "other",
    [
        "4111111111111112",  # Luhn's check fails
        "1234567812345670",  # no issuer has this prefix
        "411111111111116",  # nor this length
        f"9{VISA}",
        f"+{VISA}",
        f"0.{VISA}",
        "DE89 4111 1111 1111 1111 00",
        "41111111-1111-1111-a111-111111111111",
    ],
)
def test_other_numbers_are_left_alone(other):
    assert mask_cards(other) == other
