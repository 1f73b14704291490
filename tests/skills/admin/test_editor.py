from datetime import timedelta
from typing import get_args

import pytest
from pydantic import BaseModel

from skills.actions.skills import create_skill
from skills.actions.specialists import SpecialistSpec
from skills.editor.form import skill_form, specialist_form
from skills.editor.wording import worded
from skills.models import AuditEntry
from skills.services.checks import check
from skills.services.definition import Constant, Definition
from skills.services.flow.phrases import PhraseName
from skills.services.settings import SpecialistSettings
from tests.admin_client import SUPPORT, logged_in
from tests.definitions import ask, call, flow, guidance, when
from tests.factories import MembershipFactory, SpecialistFactory

EDITOR = f"{SUPPORT}skills/refund/"
SETTINGS = f"{SUPPORT}settings/"


@pytest.fixture
def skill(owner, specialist):
    return create_skill(owner.actor, specialist, "refund", guidance("refund"), publish=True)


def save(client, draft, revision, **more):
    return client.post(EDITOR, {"draft": draft, "revision": revision, **more}, "application/json")


def shown(client, address):
    return client.get(address).context["data"]["stored"]


def configure(client, changes, revision=None):
    body = {"changes": changes, "revision": revision or shown(client, SETTINGS)["revision"]}
    return client.post(SETTINGS, body, "application/json")


def models_in(annotation):
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return [] if annotation is Constant else [annotation]  # the arguments' widget draws it
    return [model for argument in get_args(annotation) for model in models_in(argument)]


def assert_covers(spec, model):
    fields = {field["key"]: field for field in spec["fields"]}
    is_step = "id" in model.model_fields  # its type is chosen when it is added
    assert set(fields) == set(model.model_fields) - ({"type"} if is_step else set()), model
    for key, field in fields.items():
        for inner in models_in(model.model_fields[key].annotation):
            if "types" in field:
                (name,) = get_args(inner.model_fields["type"].annotation)
                assert_covers(field["types"][name], inner)
            else:
                assert_covers(field.get("of", field), inner)
        if field["widget"] == "select":
            assert set(field["names"]) == set(field["choices"]), key


def test_every_field_and_choice_has_a_place_in_the_forms():
    assert_covers(skill_form(), Definition)
    assert_covers(specialist_form(), SpecialistSpec)
    phrases = next(each for each in specialist_form()["fields"] if each["key"] == "phrases")
    assert {field["key"] for field in phrases["fields"]} == set(get_args(PhraseName))


def test_problems_are_worded_without_the_names_of_fields():
    muddled = {"type": "text", "min": 1, "extract": True, "options": ["a"]}
    conditions = [when("a", "in", 1), when("a", "matches", 1), when("a", "eq", 1)]
    conditions += [conditions[2] | {"value_from": "b"}, conditions[2] | {"offset_days": 1}]
    steps = [ask("a", validation=muddled | {"options_from": {"path": "x"}}), call("a", "gone")]
    drafts = [flow("x", *steps, trigger={"conditions": conditions}), {"nam": 1, "steps": 2}]
    errors = [error for draft in drafts for error in check(draft, SpecialistSettings()).errors]
    said = " ".join(problem["message"] for problem in worded(errors))
    assert len(errors) > 12
    assert [word for word in ("_", "regex", "operator", "bound", "key") if word in said] == []


def test_an_unfinished_draft_is_saved_and_checked(operator, skill):
    draft = flow("x", ask("a", "nowhere", prompt={"ar": "مرحبا"}), ask("b"), name="New")
    answer = save(operator, draft, 1).json()
    skill.refresh_from_db()
    assert (skill.draft, answer["revision"], answer["name"]) == (draft, 2, "New")
    found = {(each["level"], each["path"], each["message"]) for each in answer["problems"]}
    assert ("error", "steps.0.next_step_id", 'There is no step "nowhere".') in found
    assert ("warning", "steps.0.input_prompt", "Not yet translated into English.") in found
    assert "Unpublished changes" in answer["badges"]


def test_a_stale_save_changes_nothing_and_brings_the_other_draft(operator, skill, organization):
    admin = MembershipFactory(organization=organization, role="admin", user__username="admin")
    save(logged_in(admin), guidance("theirs"), 1)
    response = save(operator, guidance("mine"), 1)
    skill.refresh_from_db()
    assert response.status_code == 409
    assert response.json()["value"] == skill.draft == guidance("theirs")
    assert (response.json()["author"], response.json()["revision"]) == ("admin", 2)


def test_item_ids_stay_beside_the_draft_and_last_one_revision(operator, skill, api):
    draft = guidance("refund") | {"red_lines": [{"rule": "Never."}]}
    save(operator, draft, 1, item_ids=["mine"])
    assert shown(operator, EDITOR)["itemIds"] == ["mine"]
    assert save(operator, draft, 1, item_ids=["stale"]).json()["itemIds"] == ["mine"]
    assert api.ok("get", "skills/refund/")["definition"] == draft
    api.ok("put", "skills/refund/", {"definition": draft | {"red_lines": [{"rule": "Other."}]}})
    assert shown(operator, EDITOR)["itemIds"] == []


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("{", 400),
        ("[]", 400),
        ('{"draft": [], "revision": 1}', 400),
        ('{"draft": {}}', 400),
        ('{"draft": {"a": NaN}, "revision": 1}', 400),
        pytest.param("[" * 100_000, 400, id="deep"),
        pytest.param(" " * 2_200_000, 413, id="large"),
        pytest.param(" " * 3_000_000, 413, id="larger"),
    ],
)
def test_a_bad_save_is_refused_with_its_cause(operator, skill, body, status):
    response = operator.post(EDITOR, body, "application/json")
    skill.refresh_from_db()
    assert (response.status_code, skill.revision) == (status, 1)
    assert response.json()["detail"]


def test_a_member_cannot_save(teammate, skill):
    client = logged_in(teammate)
    assert save(client, {}, 1).status_code == 403
    assert client.post(SETTINGS, {"changes": {}}, "application/json").status_code == 403


def test_a_run_of_autosaves_is_one_audit_entry(operator, skill, api):
    entries = AuditEntry.across_organizations.filter(action="skill.save_draft")
    for revision in (1, 2, 3):
        save(operator, guidance(f"word {revision}"), revision)
    for _ in range(2):
        api.ok("put", "skills/refund/", {"definition": guidance("api")})
    save(operator, guidance("again"), 6)
    for entry in AuditEntry.across_organizations.all():
        entry.created_at -= timedelta(minutes=11)
        entry.save()
    save(operator, guidance("later"), 7)
    assert [entry.details for entry in entries.order_by("created_at")] == [
        {"revision": 4, "times": 3},
        {"revision": 5},
        {"revision": 6},
        {"revision": 7, "times": 1},
        {"revision": 8, "times": 1},
    ]


@pytest.mark.parametrize(
    ("changes", "path"),
    [
        ({"slug": "taken"}, "slug"),
        ({"tools": []}, "tools"),
        ({"time_zone": "Mars"}, "time_zone"),
        ({"escalation_rules": [{}]}, "escalation_rules.0"),
    ],
)
def test_a_refused_setting_names_its_field(operator, api, organization, changes, path):
    SpecialistFactory(organization=organization, slug="taken")
    api.add_tool("lookup", url="https://tools.example.com/")
    api.publish("order", flow("order", call("look", "lookup")))
    before = api.ok("get", "")
    answer = configure(operator, changes).json()
    assert [problem["path"] for problem in answer["problems"]] == [path]
    assert api.ok("get", "") == before


def test_stale_settings_change_nothing_and_bring_the_current_ones(operator, api):
    opened = shown(operator, SETTINGS)["revision"]
    api.configure(cancel_phrases=["theirs"])
    response = configure(operator, {"cancel_phrases": ["mine"]}, opened)
    assert response.status_code == 409
    assert response.json()["theirs"] == shown(operator, SETTINGS)
    assert api.ok("get", "")["cancel_phrases"] == ["theirs"]


def test_a_damaged_setting_can_be_put_right(operator, specialist):
    specialist.stored_settings = {"default_language": 7}
    specialist.save()
    assert operator.get(SETTINGS).status_code == 200
    configure(operator, {"default_language": "ar"})
    specialist.refresh_from_db()
    assert specialist.settings.default_language == "ar"
