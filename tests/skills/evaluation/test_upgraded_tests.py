"""A saved test that fails on what is live is named wherever tests are shown."""

import json
from datetime import timedelta

import pytest
from django.db.models import F

from skills.models import AuditEntry, SavedTest
from tests.admin_client import SUPPORT, logged_in
from tests.contracts.frozen import FOLDER, empty_installation
from tests.definitions import end, flow, guidance

NOTHING = "guards nothing until it is mended or accepted"
BLAMED = "the upgrade broke it"


def expecting(name, words):
    return {"name": name, "turns": [{"text": "help", "expect": {"reply_contains": words}}]}


@pytest.fixture
def outdated(api):
    """Two tests that are older than the migrations, of which one fails."""
    api.publish("help", flow("help", end("done", "Hello")))
    api.ok("post", "tests/", expecting("Sound", "Hello"))
    test = api.ok("post", "tests/", expecting("Outdated", "Welcome"))
    for model in (AuditEntry, SavedTest):
        model.across_organizations.update(created_at=F("created_at") - timedelta(days=3_650))
    return test


def standing(api, **body):
    results = api.ok("post", "tests/run/", body)["results"]
    return {each["name"]: (each["guards"], each["fails_since_upgrade"]) for each in results}


def test_the_route_the_pages_and_the_dialog_name_it(api, outdated, owner):
    api.publish("other", guidance("other"))  # which the guard checked, so it explains nothing
    api.ok("put", "skills/other/", {"definition": guidance("another")})
    assert standing(api) == {"Outdated": (False, True), "Sound": (True, False)}
    for path in ("tests/", f"tests/{outdated['id']}/", "skills/other/publish/"):
        page = logged_in(owner).get(SUPPORT + path).text
        assert "Outdated" in page and page.count(NOTHING) == page.count(BLAMED) == 1


def test_it_guards_again_once_a_publish_mends_it(api, outdated, owner):
    api.ok("put", "skills/help/", {"definition": flow("help", end("done", "Hello. Welcome"))})
    assert standing(api, drafts=["help"])["Outdated"] == (False, True)
    assert "guards once you publish" in logged_in(owner).get(f"{SUPPORT}skills/help/publish/").text
    api.ok("post", "skills/help/publish/")
    assert standing(api)["Outdated"] == (True, False)


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("post", "skills/help/unpublish/", {}),
        ("put", "skills/help/toggle/", {"enabled": False}),
        ("delete", "skills/help/", None),
        ("put", "skills/help/", {"definition": guidance("x"), "publish": True, "force": True}),
        ("patch", "", {"escalation_rules": [{"keywords": ["help"]}]}),
    ],
)
def test_the_upgrade_is_not_blamed_for_what_someone_did(api, outdated, method, path, body):
    api.ok(method, path, body)
    assert standing(api)["Sound"] == (False, False)
    assert "Either may have" in api.ok("post", "tests/run/")["results"][1]["notice"]


def test_the_upgrade_is_not_blamed_for_a_test_written_since(api, outdated):
    api.ok("put", f"tests/{outdated['id']}/", expecting("Outdated", "Goodbye"))
    result = api.ok("post", "tests/run/")["results"][0]
    assert (result["guards"], result["fails_since_upgrade"]) == (False, False)
    assert NOTHING in result["notice"] and "upgrade" not in result["notice"]


def test_the_command_names_a_released_test_that_expects_a_hand_overs_reason(vendor, tmp_path):
    turns = [{"text": "unlock my card"}, {"text": "000000"}, {"text": "debit"}]
    turns[2] |= {"tool_results": {"unlock": {"ok": False}}}
    turns[2] |= {"expect": {"reply_contains": "Still locked"}}
    with empty_installation(vendor, tmp_path) as installation:
        installation.execute((FOLDER / "0.1.0" / f"{vendor}.sql").read_text("utf-8"))
        installation.execute(
            f"UPDATE skills_savedtest SET script = '{json.dumps({'turns': turns})}'"
        )
        assert installation.run("migrate").returncode == 0
        result = installation.run("run_tests", "acme", "support")
    assert result.returncode == 1
    for words in ("FAILED Unlocking", "“Still locked”", NOTHING, BLAMED):
        assert words in result.stdout
