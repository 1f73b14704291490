"""A generated secret goes into every input, and is looked for in all that is stored or answered."""

import json
import random
import string
from urllib.parse import quote

import pytest

from skills.services.text.masking import MASK
from tests.definitions import ask, call, call_flow, end, flow, guidance
from tests.executions.runtime.order_flow import turns
from tests.executions.runtime.test_sensitive import dump

chance = random.Random(1)


def digits(count):
    return chance.choice("123456789") + "".join(chance.choices(string.digits, k=count - 1))


def letters(count):
    return "".join(chance.choices(string.ascii_letters, k=count))


# What the question accepts, the secret, and a part of it that survives any escaping.
SECRETS = {
    "code": ({"regex": r"\d{9}", "extract": True}, (code := digits(9)), code),
    "number": ({"type": "number"}, (number := digits(9)), number),
    "password": ({}, f'{(core := letters(8) + digits(2))}"é/!', core),
    "letters": ({}, (word := letters(12)), word),
}


def quoting(*texts):
    """Everything that a host may send along, each with the customer's words in it."""
    history = [{"role": "user", "content": text} for text in texts]
    layer = {"text": json.dumps(history), "source_refs": [f"search?q={quote(texts[-1])}"]}
    return {
        "context": {"history": history, "last": texts[-1]},
        "classification": {"entities": [{"value": texts[-1]}]},
        "layers": dict.fromkeys(["crisis", "soul", "context", "kb", "corrections"], layer),
    }


class Conversation:
    def __init__(self, api, tool, secret, core):
        self.api, self.tool, self.secret, self.core = api, tool, secret, core
        self.history = []

    def say(self, text):
        self.history.append(text)
        turn = self.api.say(text, message_id=len(self.history), **quoting(*self.history))
        kept = json.dumps([turn, turns(self.api)]) + dump()
        assert self.core.lower() not in kept.lower()
        return turn

    @property
    def sent(self):
        return [request.json for request in self.tool.requests]


@pytest.fixture(params=SECRETS)
def chat(request, api, tool):
    validation, secret, core = SECRETS[request.param]
    tool.respond = lambda sent: {"echo": sent.json, "note": f"Got {sent.body.decode()}"}
    everything = "{{secret}} {{name}} {{message}} {{context}} {{classification}} {{check}}"
    login = flow(
        "login",
        ask("secret", "name", validation=validation, sensitive=True),
        ask("name", "check", prompt=f"Name? {everything}"),
        call("check", "lookup", "done", arguments={"secret": "secret", "name": "name"}),
        end("done", f"Done. {everything}"),
    )
    sent = {"number": "number", "text": "message"}
    order = flow("order", ask("number", "found"), call("found", "lookup", arguments=sent))
    for slug, skill in {"login": login, "order": order, "ship": guidance("ship")}.items():
        api.publish(slug, skill)
    conversation = Conversation(api, tool, secret, core)
    conversation.say("login")
    return conversation


def test_a_secret_that_the_host_quotes_for_the_rest_of_the_conversation(chat):
    for text in (chat.secret, "Sam", "do you ship", "hello", "order", "77", "and?", "ship"):
        turn = chat.say(text)
    assert "do you ship" in turn["prompt"]["text"]
    assert str(chat.sent[0]["secret"]) == chat.secret


def test_a_secret_sent_twice_does_not_answer_the_next_question(chat):
    asked, again = chat.say(chat.secret), chat.say(chat.secret)
    assert again["question_id"] == asked["question_id"]
    assert chat.say("Sam")["execution"]["collected_data"]["name"] == "Sam"
    assert chat.say(chat.secret)["action"] == "generate"


@pytest.mark.parametrize("leave", ["replace", "abandon"])
def test_a_late_secret_reaches_no_other_flow(chat, leave):
    start = {"thread": "t", "skill": "order", "if_busy": "replace"}
    if leave == "abandon":
        chat.api.ok("post", "abandon/", {"thread": "t"})
    chat.api.ok("post", "start/", start)
    chat.say(chat.secret)
    assert chat.say("77")["action"] == "end"
    assert chat.sent == [{"number": "77", "text": "77"}]


@pytest.mark.parametrize("chat", ["code", "number"], indirect=True)
def test_a_late_code_after_a_switch_of_flow(chat):
    assert chat.say("my order")["execution"]["skill"] == "order"
    assert chat.say(f"the code is {chat.secret}")["reply"].endswith("not used it.\n\nnumber?")
    chat.say("77")
    assert chat.sent == [{"number": "77", "text": "77"}]


@pytest.mark.parametrize("chat", ["code"], indirect=True)
def test_a_secret_inside_a_side_question(chat):
    assert chat.say(f"{chat.secret} or {chat.secret[::-1]}, and do you ship")["prompt"]
    chat.say("ship")


def test_a_card_number_is_masked_everywhere_but_for_the_flows_own_tool(api, tool):
    tool.respond = lambda sent: sent.json
    pay = call("paid", "lookup", arguments={"card": "card"}, tool_result_message="{{paid.card}}")
    api.publish("pay", flow("pay", ask("card", "sure"), ask("sure", "paid"), pay))
    chat = Conversation(api, tool, card := "5555 5555 5555 4444", "5555 4444")
    *_, last = map(chat.say, [f"is {card} charged?", f"pay with {card}", card, "go on"])
    assert (last["reply"], chat.sent) == (MASK, [{"card": card}])
    assert turns(api)[0]["text"] == f"is {MASK} charged?"


def test_what_prefills_a_secret_is_not_kept_by_the_flow_that_calls(api):
    pin = ask("pin", "name", sensitive=True, prefill_from=["context.pin"])
    api.publish("unlock", flow("unlock", pin, ask("name")))
    api.publish("pay", flow("pay", call_flow("who", "unlock")))
    assert api.say("pay", context={"pin": code})["reply"] == "name?"
    assert code not in dump()


def test_what_prefills_a_secret_is_not_kept_by_the_run_that_is_left(api):
    api.publish("age", flow("age", ask("age", validation={"type": "number"})))
    api.publish("unlock", flow("unlock", ask("pin", sensitive=True, prefill_from=["context.pin"])))
    api.say("age")
    api.say("unlock", context={"pin": code})
    assert code not in dump()
