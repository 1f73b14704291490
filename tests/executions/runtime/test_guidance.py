import pytest

from executions.models import Thread, Turn
from skills.catalog import live
from skills.models import Specialist, Version
from skills.services import routing
from skills.services.matcher.keywords import KeywordMatcher
from skills.services.renderer import ABSTAIN_POSTURE
from tests.api_client import Api
from tests.definitions import ask, flow, guidance
from tests.factories import SpecialistFactory

REFUNDS = guidance("refund", instructions="Refunds are possible for 30 days.")


def restart_worker():
    live._cache.clear()


def fail(*_, **__):
    raise RuntimeError("Broken")


def test_a_keyword_brings_the_skills_instructions_and_its_ref(api):
    skill = api.publish("refunds", REFUNDS)
    turn = api.say("Can I get a REFUND please?")
    assert "Refunds are possible for 30 days." in turn["skill_layer"]
    assert turn["skill_layer"] in turn["prompt"]["text"]
    assert turn["source_refs"] == [f"{skill['id']}:1"]
    assert (turn["action"], turn["abstain"], turn["degraded"]) == ("generate", False, False)
    assert turn["matches"] == [
        {
            "skill": "refunds",
            "skill_id": skill["id"],
            "version": 1,
            "kind": "guidance",
            "hits": ["refund"],
            "intent": False,
            "score": None,
        }
    ]
    assert set(turn) == {
        "id", "thread", "action", "language", "question_id", "messages", "reply", "execution",
        "transfer", "matches", "near_misses", "abstain", "skill_layer", "source_refs", "tools",
        "prompt", "degraded", "move", "offer", "clarifying", "executions", "sources",
        "classification",
    }  # fmt: skip


def test_more_hits_rank_first_then_the_newer_then_the_slug(api, specialist):
    api.publish("two-hits", guidance("refund", "money"))
    for slug in ("b", "a", "newest"):
        api.publish(slug, REFUNDS)
    moment = specialist.skills.get(slug="b").published_at
    specialist.skills.filter(slug="a").update(published_at=moment)
    api.configure(persona="Moves the generation.")
    matches = api.say("refund my money")["matches"]
    assert [match["skill"] for match in matches] == ["two-hits", "newest", "a", "b"]


@pytest.mark.parametrize("is_anything_published", [True, False])
def test_with_no_match_it_abstains(api, is_anything_published):
    if is_anything_published:
        api.publish("refunds", REFUNDS)
    turn = api.say("What is the weather?")
    assert (turn["abstain"], turn["skill_layer"], turn["source_refs"]) == (
        True,
        ABSTAIN_POSTURE,
        [],
    )
    assert ABSTAIN_POSTURE.startswith("NO SPECIALIST SKILL MATCHED")


def test_only_this_specialists_live_skills_match(api, organization):
    api.ok("post", "skills/", {"slug": "draft", "definition": REFUNDS})
    for slug in ("disabled", "archived", "unpublished"):
        api.publish(slug, REFUNDS)
    assert len(api.say("refund")["matches"]) == 3
    api.ok("put", "skills/disabled/toggle/", {"enabled": False})
    api.ok("delete", "skills/archived/")
    api.ok("post", "skills/unpublished/unpublish/")
    Api(SpecialistFactory(organization=organization)).publish("neighbours", REFUNDS)
    Api(SpecialistFactory(slug="support")).publish("strangers", REFUNDS)
    assert api.say("refund")["matches"] == []


def test_saving_a_draft_changes_nothing_for_customers(api):
    api.publish("refunds", REFUNDS)
    api.ok("put", "skills/refunds/", {"definition": guidance("refund", instructions="Never.")})
    assert "30 days" in api.say("refund")["skill_layer"]


@pytest.mark.parametrize("damage", [{"steps": 3}, {"name": "Empty"}, [], "text"])
def test_a_corrupt_version_is_skipped_and_the_others_serve(api, caplog, damage):
    api.publish("refunds", REFUNDS)
    api.publish("corrupt", REFUNDS)
    Version.across_organizations.filter(skill__slug="corrupt").update(definition=damage)
    restart_worker()
    turn = api.say("refund")
    assert ([match["skill"] for match in turn["matches"]], turn["degraded"]) == (["refunds"], True)
    assert "no longer parses" in caplog.text


@pytest.mark.parametrize(
    ("owner_of_fault", "name"),
    [(KeywordMatcher, "match"), (routing, "assemble"), (live, "_compile")],
)
def test_a_fault_fails_open(api, monkeypatch, owner_of_fault, name):
    api.publish("refunds", REFUNDS)
    restart_worker()
    with monkeypatch.context() as patch:
        patch.setattr(owner_of_fault, name, fail)
        turn = api.say("refund")
    assert (turn["action"], turn["skill_layer"]) == ("generate", None)
    assert (turn["abstain"], turn["degraded"]) == (False, True)
    assert not api.say("refund")["degraded"]


def test_no_run_is_abandoned_because_loading_failed(api, monkeypatch):
    api.publish("f", flow("go", ask("a")))
    api.say("go")
    restart_worker()
    with monkeypatch.context() as patch:
        patch.setattr(live, "_compile", fail)
        assert api.say("lost")["action"] == "generate"
    assert api.say("kept")["execution"]["collected_data"] == {"a": "kept"}


def test_half_a_scope_gives_no_skills(api, specialist, outsider):
    api.publish("refunds", REFUNDS)
    generation = Specialist.across_organizations.get().generation
    assert live.catalog_at(specialist.organization_id, specialist.id, generation).skills
    assert not live.catalog_at(None, specialist.id, generation).skills
    assert not live.catalog_at(specialist.organization_id, None, generation).skills
    assert not live.catalog_at(outsider.organization_id, specialist.id, generation).skills


def test_with_the_assembler_off_guidance_is_not_consulted_and_flows_run(api):
    api.publish(
        "refunds", guidance("refund", priority=-1, escalation_rules=[{"keywords": ["refund"]}])
    )
    api.publish("f", flow("order", ask("a")))
    api.configure(prompt_assembler_enabled=False)
    turn = api.say("refund")
    assert (turn["action"], turn["matches"], turn["abstain"]) == ("generate", [], False)
    assert (turn["skill_layer"], turn["prompt"]) == (None, None)
    assert api.say("refund my order")["action"] == "ask"


def test_arabic_spellings_hit_each_other(api):
    api.publish("returns", guidance("إعادة"))
    assert api.say("أريد اعاده المنتج")["matches"][0]["hits"] == ["اعاده"]


@pytest.mark.parametrize(
    ("text", "outcome"),
    [("refund", "generate"), ("refund my order", "flow"), ("refund! talk to a human", "transfer")],
)
def test_evaluate_renders_guidance_whatever_the_outcome_and_stores_nothing(api, text, outcome):
    api.publish("refunds", REFUNDS)
    api.publish("f", flow("order", ask("a"), priority=-1))
    answer = api.ok("post", "evaluate/", {"text": text})
    assert answer["outcome"] == outcome
    assert "30 days" in answer["skill_layer"]
    assert not Turn.across_organizations.exists() and not Thread.across_organizations.exists()


def test_a_preview_acts_as_if_the_assembler_were_on(api):
    api.publish("refunds", REFUNDS)
    api.configure(prompt_assembler_enabled=False)
    assert api.ok("post", "evaluate/", {"text": "refund", "preview": True})["source_refs"]
    assert not api.ok("post", "evaluate/", {"text": "refund"})["source_refs"]
