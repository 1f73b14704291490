"""An import replaces what imports wrote, and a person's work only when forced."""

import json
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import CommandError

from skills.models import SavedTest, Skill
from tests.skills.api.samples import audit_log, everything_stored, guidance, refusal
from tests.skills.import_export.test_routes import bundle, run, upload

ROWS = "text,skill\nmy money back,a\n"
MORE_ROWS = "text,skill\npay me back,a\n"
INSTRUCTED = "text,skill,instructions\nmy money back,a,From the sheet\n"


def edit(api, definition):
    api.ok("put", "skills/a/", {"definition": definition})


def draft(api):
    return api.ok("get", "skills/a/")["definition"]


def saved_test(text, name="T"):
    return {"name": name, "turns": [{"text": text}]}


def with_test(text, name="T"):
    return json.dumps({"format": 1, "skills": [], "tests": [saved_test(text, name)]})


def send(api, data, *flags):
    name = "skills.json" if data.startswith("{") else "rows.csv"
    return upload(api, data, name, "?" + "&".join(f"{flag}=true" for flag in flags))


def accepted(api, data, *flags):
    response = send(api, data, *flags)
    assert response.status_code == 200, response.text
    return response.json()


def refused(api, data, *flags):
    """What it says, which a dry run must say too. Neither may write."""
    before = everything_stored()
    dry, real = (send(api, data, *flags, *more) for more in (["dry_run"], []))
    assert refusal(dry, 409, "would_overwrite") == refusal(real, 409, "would_overwrite")
    assert everything_stored() == before
    return real.json()["detail"]


def by_hand(api):
    api.ok("post", "skills/", {"slug": "a", "definition": guidance("theirs")})


def edited_after_publishing(api):
    api.publish("a", guidance("live"))
    edit(api, guidance("theirs"))


def edited_after_importing(api):
    accepted(api, bundle(a=guidance("imported")))
    edit(api, guidance("theirs"))


def edited_and_given_rows(api):
    edited_after_publishing(api)
    accepted(api, MORE_ROWS)


@pytest.mark.parametrize(
    "history", [by_hand, edited_after_publishing, edited_after_importing, edited_and_given_rows]
)
def test_unpublished_edits_are_neither_overwritten_nor_published(api, organization, history):
    history(api)
    file = bundle(a=guidance("mine"), new=guidance("new"))
    assert '"a" has unpublished edits' in refused(api, file)
    assert '"a" has unpublished edits' in refused(api, file, "publish")
    assert "published along with the rows" in refused(api, ROWS, "publish")
    accepted(api, ROWS)
    assert draft(api)["trigger"]["keywords"] == ["theirs"]
    refused(api, ROWS, "publish")
    refused(api, file)

    report = accepted(api, file, "force", "dry_run")
    assert '"a" has unpublished edits' in report["warnings"][0]["message"]
    assert accepted(api, file, "force") == report
    assert draft(api) == guidance("mine")
    last = audit_log(organization)[-1]
    assert (last.action, last.details) == ("specialist.force_import", {"names": '"a"'})
    accepted(api, bundle(a=guidance("again")))


@pytest.mark.parametrize("flags", [[], ["publish"]])
def test_what_imports_wrote_is_replaced(api, flags):
    for data in (bundle(a=guidance("one")), ROWS, INSTRUCTED, bundle(a=guidance("two"))):
        assert accepted(api, data, *flags)["warnings"] == []
    edit(api, guidance("two"))  # a save that changes nothing
    accepted(api, ROWS, "publish")
    assert draft(api)["trigger"] == {"keywords": ["two"], "examples": ["my money back"]}


def test_what_a_version_holds_is_replaced(api):
    api.publish("a", guidance("one"))
    accepted(api, ROWS)
    accepted(api, MORE_ROWS, "publish")
    api.publish("a", guidance("two"))
    api.ok("post", "skills/a/publish/", {"version": 1})
    assert accepted(api, bundle(a=guidance("three")))["updated"] == ["a"]


def test_rows_do_not_undo_a_rollback(api):
    for keyword in ("good", "bad"):
        accepted(api, bundle(a=guidance(keyword)), "publish")
    api.ok("post", "skills/a/publish/", {"version": 1})
    refused(api, ROWS, "publish")
    accepted(api, ROWS)
    refused(api, ROWS, "publish")


def test_rows_replace_only_instructions_that_are_kept_elsewhere(api):
    api.publish("a", guidance())
    edit(api, guidance(instructions="Theirs"))
    assert "unpublished instructions" in refused(api, INSTRUCTED)
    edit(api, guidance("theirs"))
    accepted(api, INSTRUCTED)
    assert draft(api)["instructions"] == "From the sheet"


def test_a_test_is_replaced_only_if_an_import_wrote_it(api, organization):
    test = api.ok("post", "tests/", saved_test("theirs"))
    assert 'saved test is named "T"' in refused(api, with_test("one"))
    accepted(api, with_test("one"), "force")
    assert accepted(api, with_test("two"))["warnings"] == []
    assert audit_log(organization)[-1].action == "test.update"
    api.ok("put", f"tests/{test['id']}/", saved_test("two", name="U"))
    refused(api, with_test("three", name="U"))
    accepted(api, with_test("two", name="U"))
    api.ok("put", f"tests/{test['id']}/", saved_test("theirs", name="U"))
    refused(api, with_test("three", name="U"))


def test_an_export_can_be_edited_once_it_has_been_imported_as_it_is(api):
    by_hand(api)
    api.ok("post", "tests/", saved_test("theirs"))
    exported = api.request("get", "export/", {"drafts": True}).text
    edited = exported.replace("theirs", "mine")
    refused(api, edited)
    assert accepted(api, exported)["unchanged"] == ["a"]
    assert accepted(api, edited)["updated"] == ["a"]


def test_a_refusal_names_all_that_force_would_override(api):
    edited_after_publishing(api)
    api.ok("post", "tests/", {"name": "T", "turns": [{"text": "live", "expect": {"skill": "a"}}]})
    detail = refused(api, bundle(a=guidance("mine")), "publish")
    assert "unpublished edits" in detail and 'break a saved test that passes now: "T"' in detail


def test_the_command_refuses_unless_forced(api, tmp_path):
    by_hand(api)
    (path := tmp_path / "a.json").write_text(bundle(a=guidance("mine")))
    for flags in ([], ["--dry-run"]):
        with pytest.raises(CommandError, match='\nThe skill "a" has unpublished edits'):
            run("import_skills", "acme", "support", path, *flags)
    assert "Warning: " in run("import_skills", "acme", "support", path, "--force")[1]
    assert draft(api) == guidance("mine")


def test_an_upgrade_finds_earlier_imports_in_the_audit_log(api, tmp_path):
    def by_command(data, name="a.json"):
        (tmp_path / name).write_text(data)
        run("import_skills", "acme", "support", tmp_path / name, "--force")

    by_command(bundle(command=guidance(), edited=guidance(), rows=guidance()))
    api.ok("put", "skills/edited/", {"definition": guidance("theirs")})
    accepted(api, bundle(once=guidance(), twice=guidance()))
    accepted(api, bundle(twice=guidance("again")))
    api.publish("live", guidance())
    api.ok("post", "skills/", {"slug": "hand", "definition": guidance()})
    by_command("text,skill\nx,rows\nx,edited\nx,live\nx,hand\n", "rows.csv")
    for name in ("command", "edited"):
        by_command(with_test("x", name))
    api.ok("post", "tests/", saved_test("x", "hand"))
    edited = SavedTest.across_organizations.get(name="edited")
    api.ok("put", f"tests/{edited.id}/", saved_test("y", "edited"))

    for model in (Skill, SavedTest):
        model.across_organizations.update(is_imported=False)
    import_module("skills.migrations.0005_imported_marks").mark_what_imports_wrote(apps, None)
    skills, tests = (m.across_organizations.filter(is_imported=True) for m in (Skill, SavedTest))
    # The log does not tell `once`, which a key imported, from `hand`, which a key created.
    assert sorted(map(str, skills)) == ["command", "live", "rows", "twice"]
    assert list(map(str, tests)) == ["command"]
