"""The test chat of a specialist that writes its own replies, and the tests saved from it."""

import pytest

from skills.models import SavedTest, Tool
from tests.admin_client import SUPPORT
from tests.definitions import ask, flow, guidance
from tests.mock_model import calls
from tests.mock_tool import Answer
from tests.skills.admin.test_chat import SCRIPT, chat_on  # noqa: F401

PARCELS = guidance("parcel", tools=["lookup"], answer="Parcels take two days.")
NO_PROMISES = guidance("parcel", red_lines=[{"rule": "No promises", "pattern": "promise"}])


@pytest.fixture
def chat(chat_on, tool, language_model):  # noqa: F811
    return lambda definition=PARCELS: chat_on(definition)


def saved(chat, api):
    """The test that the chat gives, which passes at once; and what the operator is told."""
    page = chat.client.post(f"{SUPPORT}skills/mine/chat/save/", {"token": chat.token})
    assert api.ok("post", "tests/run/", {"drafts": ["mine"]})["failed"] == 0
    return SavedTest.across_organizations.get().script["turns"], page.text


def test_the_model_gets_the_chats_history_and_its_words_stay_text(chat, api, language_model):
    chat = chat()
    language_model.script(f"Soon. {SCRIPT}", "Tomorrow.")
    assert chat.send("my parcel") == [f"Soon. {SCRIPT}"]
    assert SCRIPT not in chat.html
    assert "would write its own reply" not in chat.words
    for shown in ("Asked “main” to write the reply", "11 in and 7 out", "Be helpful.", "neutral"):
        assert shown in chat.words
    assert chat.send("when is the parcel due") == ["Tomorrow."]
    texts = [text for _, text in language_model.asked[-1].texts]
    assert texts == ["my parcel", f"Soon. {SCRIPT}", "when is the parcel due"]

    turns, _ = saved(chat, api)
    assert [turn["expect"] for turn in turns] == [{"action": "reply", "skill": "mine"}] * 2
    assert "classification" not in turns[0]
    assert len(language_model.asked) == 2


def test_a_tool_call_waits_for_its_result_and_nothing_is_asked_twice(chat, api, language_model):
    Tool.across_organizations.update(read_only=True)
    chat = chat()
    language_model.script(calls("lookup", {"order": "A17"}), "It is lost.")
    assert chat.send("parcel A17") == []
    assert chat.shown["call"]["arguments"].rows == [("order", "A17")]
    assert chat.answer(status="lost") == ["It is lost."]
    assert "The model called the tool “lookup”" in chat.words
    _, second = language_model.asked
    assert "lost" in second.tool_results[0]
    assert len(saved(chat, api)[0]) == 1


def test_a_proposed_call_is_made_on_a_yes_and_ends_the_recording(chat, api, language_model):
    Tool.across_organizations.update(read_only=False)
    chat = chat()
    language_model.script("Which one?", calls("lookup", {"order": "A17"}), "Done.")
    chat.send("stop my parcel")
    assert "Shall I go ahead" in chat.send("parcel A17")[0]
    assert chat.press("Yes") == []
    assert chat.answer(ok="yes") == ["Done."]
    turns, notice = saved(chat, api)
    assert len(turns) == 1
    assert "It ends where the model asked to call a tool" in notice


def test_refused_drafts_are_shown_and_end_the_recording(chat, api, language_model):
    chat = chat(NO_PROMISES)
    language_model.script("I promise it.", "Soon.", "I promise.")
    assert chat.send("parcel") == ["Soon."]
    assert "I promise it." in chat.words
    assert "No promises" in chat.words
    chat.send("parcel, really?")
    assert chat.shown["outcome"].transfer.code == "noncompliant"
    assert len(saved(chat, api)[0]) == 1


def test_a_model_that_fails_leads_to_the_answer_and_ends_the_recording(chat, api, language_model):
    chat = chat()
    language_model.script("Soon.", Answer({"error": "down"}, 400))
    chat.send("parcel")
    assert chat.send("parcel again") == ["Parcels take two days."]
    assert "but it failed" in chat.words
    assert len(saved(chat, api)[0]) == 1


def test_the_models_decision_is_saved_and_replayed(chat, api, language_model):
    chat = chat(flow("booking", ask("day")))
    language_model.script(calls("decide", {"skill": "mine"}))
    assert chat.send("a table for us tonight") == ["day?"]
    [turn], _ = saved(chat, api)
    assert turn["model_decision"] == {"skill": "mine"}
    assert len(language_model.asked) == 1


def test_a_secret_that_was_typed_before_it_was_asked_for_reaches_no_model(
    chat, api, language_model
):
    api.publish("parcels", PARCELS)
    chat = chat(flow("log in", ask("pin", sensitive=True)))
    language_model.script("Fine.")
    for text in ("parcel 482913", "log in", "482913", "parcel"):
        chat.send(text)
    assert len(language_model.asked[-1].texts) > 4
    assert "482913" not in str(language_model.asked[-1].body)
