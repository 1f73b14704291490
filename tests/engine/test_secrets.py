"""Where a sensitive answer meets options from data, or a change of flow."""

import pytest

from skills.services.masking import MASK
from tests.definitions import ask, flow
from tests.engine.chat import Chat

CARDS = [{"id": "4417", "name": "Blue"}, {"id": "9052", "name": "Gold"}, {"id": "3", "name": "Old"}]
FROM_CARDS = {"type": "choice", "options_from": {"path": "context.cards", "value": "id"}}


def choosing_after(*secrets):
    steps = [ask(f"s{n}", f"s{n + 1}", sensitive=True) for n in range(len(secrets))]
    chat = Chat({"pay": flow("pay", *steps, ask(f"s{len(steps)}", validation=FROM_CARDS))})
    chat.say("pay", context={"cards": CARDS})
    *_, answer = map(chat.say, secrets)
    return chat, [choice.value for choice in answer.messages[-1].choices]


@pytest.mark.parametrize("fields", [{"text": "9052"}, {"text": "", "choice": MASK}])
def test_an_option_that_is_shown_masked_can_still_be_chosen(fields):
    chat, offered = choosing_after("9052")
    assert offered == ["4417", MASK, "3"]
    chat.say(**fields)
    assert chat.outcome.run.data["s1"] == CARDS[1]


def test_a_button_that_could_be_either_of_two_masked_options_chooses_neither():
    chat, offered = choosing_after("4417", "9052")
    assert offered == [MASK, MASK, "3"]
    assert chat.say("", choice=MASK).action == "ask"
    assert "s2" not in chat.outcome.run.data


def test_a_sensitive_choice_from_data_is_prefilled():
    question = ask("card", validation=FROM_CARDS, sensitive=True, prefill_from=["context.card"])
    chat = Chat({"pay": flow("pay", question)})
    answer = chat.say("pay", context={"cards": CARDS, "card": 9052})
    assert answer.execution.collected_data == {"card": MASK}
    assert chat.outcome.run.data == {"card": CARDS[1]}


def test_the_run_that_is_left_hides_what_prefills_the_next_ones_secret():
    unlock = flow("unlock", ask("pin", sensitive=True, prefill_from=["context.pin"]))
    chat = Chat({"age": flow("age", ask("age", validation={"type": "number"})), "unlock": unlock})
    chat.say("age")
    chat.say("unlock", context={"pin": "730151"})
    left, _ = chat.outcome.runs
    assert (left.end_reason, left.hidden_in(left.context)) == ("switched", {"pin": MASK})
