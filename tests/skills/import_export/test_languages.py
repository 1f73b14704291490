"""A text keeps its language in a specialist that has another default."""

import json

import pytest

from tests.api_client import Api
from tests.definitions import ask, end, flow
from tests.factories import SpecialistFactory
from tests.skills.api.samples import guidance, invalid_paths
from tests.skills.import_export.test_routes import bundle, upload

LATE = guidance(response_templates=[{"text": "Too late."}, {"text": {"fr": "Trop tard."}}])


@pytest.fixture
def arabic(organization):
    api = Api(SpecialistFactory(organization=organization))
    api.configure(default_language="ar")
    return api


def copy_drafts(source, target, format_):
    got = source.request("get", "export/", {"format": format_, "drafts": True})
    name = got["Content-Disposition"].split('"')[1]
    return upload(target, got.content, name, "?settings=false").json()


@pytest.mark.parametrize("format_", ["json", "yaml", "folder", "agent-skills"])
def test_drafts_keep_their_language_there_and_back(api, arabic, format_):
    api.ok("post", "skills/", {"slug": "late", "definition": LATE})
    assert copy_drafts(api, arabic, format_)["warnings"] == []
    assert arabic.ok("get", "skills/late/")["definition"]["response_templates"] == [
        {"text": {"en": "Too late."}},
        {"text": {"fr": "Trop tard."}},
    ]
    assert copy_drafts(api, arabic, format_)["unchanged"] == ["late"]
    assert copy_drafts(arabic, api, format_)["unchanged"] == ["late"]


def test_a_flow_s_options_keep_their_language(api, arabic):
    question = ask("kind", "done", prompt="أيهما؟", validation={"type": "choice"})
    question["input_validation"]["options"] = ["بطانية", "كوب"]
    definition = flow("order", question, end("done", "شكرا"))
    arabic.ok("post", "skills/", {"slug": "a", "definition": definition})
    copy_drafts(arabic, api, "json")
    first, last = api.ok("get", "skills/a/")["definition"]["steps"]
    assert (first["input_prompt"], last["messages"]) == ({"ar": "أيهما؟"}, {"ar": "شكرا"})
    assert first["input_validation"]["options"][1] == {"value": "كوب", "label": {"ar": "كوب"}}


def test_only_plain_texts_need_their_language_named(api):
    api.publish("late", LATE)
    assert api.ok("get", "export/?drafts=true")["skills"][0]["language"] == "en"
    assert "language" not in api.ok("get", "export/")["skills"][0]


def test_a_file_that_names_no_language_is_in_the_default(arabic):
    own = guidance(response_templates=[{"text": "شكرا {{ context.customer_name }}"}])
    [warning] = upload(arabic, bundle(late=LATE, own=own)).json()["warnings"]
    assert '"late" are taken as Arabic (ar)' in warning["message"]
    assert arabic.ok("get", "skills/own/")["definition"] == own


def test_changing_the_default_language_is_no_edit(api):
    def file(**fields):
        return json.dumps({"slug": "late", "language": "en", "definition": LATE | fields})

    upload(api, file())
    api.configure(default_language="ar")
    assert upload(api, file(priority=1)).json()["updated"] == ["late"]


def test_a_language_must_be_a_tag(api):
    entry = {"slug": "a", "language": "English", "definition": LATE}
    assert invalid_paths(upload(api, json.dumps(entry))) == ["skills.json, language"]
