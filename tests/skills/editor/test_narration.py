from html import unescape
from typing import Literal, get_args, get_origin

import pytest
from django.template.loader import render_to_string
from django.utils.html import strip_tags

from skills.editor.narration import END_REASONS, Facts, narrate
from skills.services import events as e
from skills.services.brain.calls import Attempt
from skills.services.flow.run import EndReason
from skills.services.knowledge import Passage, Source
from skills.services.ranker import Match

X = "<img src=x>{0}"
STEP = {"step_id": X}
TOOL = {**STEP, "tool": X}
TOLD = [
    (e.Matched(matches=[]), "No skill matched this message."),
    (
        e.Matched(matches=[Match(X, "", 1, "flow", [X, "b"], False, 0.82)]),
        "Matched “X” on “X”, “b” (likeness 82%).",
    ),
    (
        e.RuleFired(skill=None, skill_id=None, rule=0, hits=[X]),
        "Escalation rule 1 of the specialist applied, because of “X”.",
    ),
    (e.RunStarted(run_id="", skill=X, version=2), "Started the flow “X”, version 2."),
    (e.StepEntered(**STEP), "Went to “X”."),
    (e.ButtonIgnored(), "Ignored the button, as its flow had ended."),
    (e.Said(text="Its bubble says it"), ""),
    (e.AnswerAccepted(**STEP, key="k", value=False), "Took “no” as the answer to “X”."),
    (
        e.AnswerAccepted(**STEP, key="k", value=X, prefilled_from="message"),
        "Did not ask “X”: “X” was in the message.",
    ),
    (e.AnswerRejected(**STEP, attempt=2), "The answer to “X” was not accepted (attempt 2)."),
    (
        e.AskedAgain(**STEP, because="empty_message"),
        "Asked “X” again, as the message was empty. No attempt was counted.",
    ),
    (
        e.StepRefused(**STEP, because="no_options"),
        "Could not do “X”, as it has no options to offer.",
    ),
    (e.BranchTaken(**STEP, branch=0), "At “X”, took branch 1."),
    (e.BranchTaken(**STEP, branch=None), "At “X”, no branch fitted, so took “otherwise”."),
    (e.ToolCalled(**TOOL, call_id="", arguments={X: X}), "At “X”, called the tool “X”."),
    (
        e.ToolAnswered(**TOOL, error=None, status=200, milliseconds=1200, body=X),
        "“X” answered in 1,200 ms (status 200).",
    ),
    (
        e.ToolAnswered(**TOOL, error=X, status=None, milliseconds=5, body=None),
        "“X” failed after 5 ms. X",
    ),
    (e.RunEnded(run_id="", skill=X, reason="tool_failed"), "The flow “X” is over: a tool failed."),
    (
        e.HandedOver(transfer=e.Transfer(code="escalated", reason=X, priority="HIGH")),
        "Handed over to a person, with high priority: X",
    ),
    (
        e.GuidanceGiven(rendered=[X], over_budget=["b"]),
        "Gave the assistant the guidance of “X”. Left out “b”, as the prompt had no room for it.",
    ),
    (
        e.HandedOver(transfer=e.Transfer(code="escalated", reason="Why", team=X)),
        "Handed over to the team “X”, with medium priority: Why",
    ),
    (e.ValuesSet(**STEP, values={X: X, "n": 0.3}), "At “X”, set “X” to “X”, and “n” to “0.3”."),
    (e.MoveMade(move="wait"), "Understood that the customer asks for a moment."),
    (
        e.Clarifying(skills=[X, "b"], because="close"),
        "Asked which skill the customer means, as several fitted about as well. Offered “X”, “b”.",
    ),
    (e.SkillChosen(skill=X, skill_id="", text=X), "The customer chose “X” for “X”."),
    (
        e.SkillChosen(skill=None, skill_id=None, text=X),
        "The customer chose none of the skills offered for “X”.",
    ),
    (
        e.RunStarted(run_id="", skill="b", version=1, called_by=X),
        "Started the flow “b”, version 1, for “X”.",
    ),
    (
        e.RunPaused(run_id="", skill=X, because="digression"),
        "Paused the flow “X”, as the customer turned to something else.",
    ),
    (e.RunResumed(run_id="", skill=X), "Went on with the flow “X”."),
    (e.AnswerAccepted(**STEP, key="k", value=None), "The customer skipped “X”."),
    (
        e.AnswerAccepted(**STEP, key="k", value=X, source="unasked"),
        "Did not ask “X”: “X” had been given already.",
    ),
    (
        e.AnswerAccepted(**STEP, key="k", value=X, source="kept"),
        "Did not ask “X”: “X” still holds after the correction.",
    ),
    (
        e.AnswerAccepted(**STEP, key="k", value=X, source="remembered"),
        "Took the earlier “X” as the answer to “X”.",
    ),
    (e.ValueNoted(key=X, value=3, words=""), "Noted “3” for “X”, which had not been asked for."),
    (
        e.ValueNoted(key="k", value=X, words="", is_correction=True),
        "The customer corrected “k” to “X”.",
    ),
    (e.WentBack(**STEP, kept=[X, "b"]), "Went back to “X”, keeping “X”, “b”."),
    (
        e.CorrectionRefused(key=X, because="too_late"),
        "Did not change “X”, as a tool had already acted.",
    ),
    (e.FollowUpAsked(kind="change"), "Asked what the customer wants to change."),
    (e.ValuesConfirmed(), "The customer confirmed the values."),
    (e.OfferMade(offer="resume"), "Offered to go back to the paused flow."),
    (
        e.OfferAnswered(offer="person", is_accepted=False),
        "The customer declined the offer to hand over to a person.",
    ),
    (
        e.Matched(matches=[], negated=[X]),
        "No skill matched this message. The message says not to use “X”.",
    ),
    (
        e.AnswerAccepted(**STEP, key="k", value=[{"sku": "A", "name": {"en": X, "ar": "كوب"}}, 2]),
        "Took “X, 2” as the answer to “X”.",
    ),
    (e.GuidanceCarried(skills=[X]), "Kept the guidance of “X” from an earlier message."),
    (e.Abstained(), "No skill matched, so the assistant was told not to improvise."),
    (e.AssemblerOff(), "Guidance is switched off, so the assistant got none."),
    (e.Degraded(cause=X), "Something went wrong. X"),
    (
        e.Classified(found={"sentiment": "negative", "intent": X}, by="local"),
        "Classified the message: sentiment “negative”, intent “X”.",
    ),
    (
        e.ArticlesSearched(results=[Passage(Source("1", X), X, 0.71)]),
        "Found passages in “X” (71%).",
    ),
    (
        e.ArticlesSearched(results=[], near_misses=[Source("1", X)]),
        "No article was close enough. Nearest: “X”.",
    ),
    (
        e.ModelCalled(
            purpose="generate",
            system=X,
            attempts=[Attempt(X, 30_000, error=X), Attempt("spare", 800, 1200, 0)],
        ),
        "Asked “X” to write the reply (30,000 ms), but it failed. X "
        "Asked “spare” to write the reply (800 ms; tokens: 1,200 in and 0 out).",
    ),
    (
        e.ModelCalled(purpose="decide", attempts=[], error=X),
        "Could not ask the model what the message meant. X",
    ),
    (
        e.ModelDecided(decision={"skill": X, "answers": [{"question": X, "quote": X}]}),
        "The model said that “X” answers “X”, and that the skill “X” fits.",
    ),
    (
        e.ModelDecided(decision={"move": "wait"}),
        "The model said that the customer asks for a moment.",
    ),
    (e.ModelDecided(decision={}), "The model found nothing that the rules had missed."),
    (e.ModelDecided(decision={"hand_over": X}), "The model asked for a person."),
    (
        e.ModelToolCalled(
            tool=X, call_id="", arguments={X: X}, error=None, status=200, milliseconds=9, body=X
        ),
        "The model called the tool “X”, which answered in 9 ms (status 200).",
    ),
    (e.ModelToolRefused(tool=X, because=X), "Refused the model's call of “X”. X"),
    (
        e.ModelToolProposed(tool=X, arguments={X: X}),
        "The model asked for “X”, which changes something, so the customer was asked.",
    ),
    (e.ProposalAnswered(tool=X, is_accepted=True), "The customer agreed to the call of “X”."),
    (e.ProposalAnswered(tool=X, is_accepted=False), "The call of “X” was not made."),
    (e.DraftRefused(draft=X, reasons=[X, X]), "Refused the model's draft. X X"),
    (e.Replied(by="article"), "Replied with the best passage."),
]


def words(*happened, names=None):
    sentences = (
        unescape(strip_tags(line.sentence)) for line in narrate(list(happened), names, "r")
    )
    return " ".join(sentences).replace(X, "X")


def test_every_kind_of_event_has_its_sentence():
    assert {type(event) for event, _ in TOLD} == set(get_args(get_args(e.Event)[0]))
    assert set(END_REASONS) == set(get_args(EndReason))


@pytest.mark.parametrize("event", [event for event, _ in TOLD], ids=lambda event: event.type)
def test_every_cause_has_its_words(event):
    for name, field in type(event).model_fields.items():
        if get_origin(field.annotation) is Literal:
            causes = get_args(field.annotation)
            assert len({words(event.model_copy(update={name: c})) for c in causes}) == len(causes)


@pytest.mark.parametrize(("event", "sentence"), TOLD)
def test_an_event_in_words(event, sentence):
    assert words(event) == sentence
    assert "<img" not in render_to_string("skills/parts/reasons.html", {"lines": narrate([event])})


def test_a_step_goes_by_its_name_and_is_told_once():
    happened = e.StepEntered(step_id="a"), e.BranchTaken(step_id="a", branch=1)
    assert words(*happened, names={"r": {"a": "Is it late?"}}) == "At “Is it late?”, took branch 2."


def test_steps_with_one_id_go_by_the_names_of_their_own_flows():
    start, ids = e.StepEntered(step_id="start"), {"skill": "s", "run_id": "caller"}
    happened = start, e.RunPaused(**ids, because="call"), start
    told = words(*happened, names={"caller": {"start": "Outer"}, "r": {"start": "Inner"}})
    assert told.startswith("Went to “Outer”.")
    assert told.endswith("Went to “Inner”.")


def test_a_rule_that_a_move_fired_says_so_in_words():
    fired = e.RuleFired(skill=None, skill_id=None, rule=0, hits=["dont_know"])
    told = words(e.MoveMade(move="dont_know"), fired)
    assert told.endswith("applied, because the customer does not know the answer.")


def test_a_failed_call_is_told_once_and_a_prompt_only_if_a_model_got_it():
    given, plainly = e.GuidanceGiven(rendered=["a"], over_budget=[]), e.Replied(by="answer")
    assert words(given, plainly) == "Replied with the skill's answer."
    assert words(given, e.Replied(by="article")).startswith("There is no answer for customers in")
    failed = e.ModelCalled(purpose="generate", attempts=[], error="Down.")
    told = words(given, failed, e.Degraded(cause="Down."), plainly)
    assert told.startswith("Gave the assistant")
    assert told.count("Down.") == 1


def test_data_becomes_rows_up_to_a_limit():
    facts = Facts.of("", {"order": {"items": [{"sku": "A"}], "paid": True, "note": None}})
    labels = ["order / items / 1 / sku", "order / paid", "order / note"]
    assert facts.rows == list(zip(labels, ["A", "yes", "(empty)"], strict=True))
    assert Facts.of("", list(range(250))).left_out == 50
