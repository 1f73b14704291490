"""Import and export through the API and the commands."""

import json
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

import pytest
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.test import Client
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from skills.services import limits
from tests.api_client import Api
from tests.definitions import ask, call, end, flow, when
from tests.factories import SpecialistFactory
from tests.skills.api.samples import everything_stored, guidance, invalid_paths, refusal


def post(api, form, query="", **options):
    client = Client(headers={"Authorization": f"Bearer {api.key}"})
    return client.post(f"{api.url}import/{query}", form, **options)


def upload(api, data, name="skills.json", query=""):
    return post(api, {"file": ContentFile(data, name)}, query)


def bundle(**skills):
    entries = [{"slug": slug, "definition": each} for slug, each in skills.items()]
    return json.dumps({"format": 1, "skills": entries})


def run(*arguments):
    out, err = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


TRAPS = ["no", "on", "007", "1e3", "null", "~", "2024-01-01", "a: b", " a\n\n b \n", "a\r\nb", "نص"]
letters = st.characters(codec="utf-8", exclude_characters="\0{}")
texts = st.sampled_from(TRAPS) | st.text(letters, max_size=12).map("x{}".format)
scalars = texts | st.booleans() | st.integers(-(2**63), 2**63) | st.floats(-1e30, 1e30)
values = st.recursive(
    scalars | st.none(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(texts, inner, max_size=2),
    max_leaves=4,
)
translated = texts | st.fixed_dictionaries({"en": texts, "no": texts, "ar": texts})


@st.composite
def definitions(draw):
    common = {
        "name": draw(texts),
        "description": draw(texts),
        "priority": draw(st.integers(-5, 5)),
    }
    if draw(st.booleans()):
        trigger = {"keywords": ["word"], "conditions": [when("context.a", "eq", draw(scalars))]}
        return guidance(trigger=trigger, instructions=draw(texts), **common)
    arguments = {"order_id": {"value": draw(values)}}
    question = ask("no", "on", prompt=draw(translated))
    steps = question, call("on", "look", "007", arguments=arguments), end("007", draw(translated))
    return flow("word", *steps, **common)


slugs = st.sampled_from(["no", "007", "1e3", "a-b", "a_b", "skills", "null", "readme"])


@pytest.mark.parametrize("format_", ["json", "yaml", "folder"])
@pytest.mark.parametrize("way", ["routes", "commands"])
@settings(max_examples=10, suppress_health_check=list(HealthCheck))
@given(
    skills=st.dictionaries(slugs, st.tuples(definitions(), st.booleans()), min_size=1, max_size=3),
    drafts=st.booleans(),
)
def test_export_then_import_gives_equal_skills(api, organization, way, format_, skills, drafts):
    if not api.ok("get", "")["tools"]:
        api.add_tool("look", function="example_shop.order_lookup")
    names = uuid4().hex, uuid4().hex
    source, target = (Api(SpecialistFactory(organization=organization, slug=n)) for n in names)
    for each in (source, target):
        each.configure(tools=["look"])
    for slug, (definition, enabled) in skills.items():
        source.ok(
            "post", "skills/", {"slug": slug, "definition": definition, "publish": not drafts}
        )
        source.ok("put", f"skills/{slug}/toggle/", {"enabled": enabled})

    if way == "routes":
        got = source.request("get", "export/", {"format": format_, "drafts": drafts})
        name = got["Content-Disposition"].split('"')[1]
        response = upload(target, got.content, name, f"?publish={not drafts}")
        assert response.status_code == 200, response.text
    else:
        with TemporaryDirectory() as folder:
            path = Path(folder, "out" if format_ == "folder" else f"out.{format_}")
            run("export_skills", "acme", names[0], path, *["--drafts"] * drafts)
            run("import_skills", "acme", names[1], path, *["--publish"] * (not drafts))

    def held(by):
        found = {}
        for skill in by.ok("get", "skills/")["results"]:
            holder = skill if drafts else by.ok("get", f"skills/{skill['slug']}/versions/1/")
            found[skill["slug"]] = skill["enabled"], holder["definition"]
        return json.dumps(found, sort_keys=True)  # as text, since `true` equals `1`

    assert held(target) == held(source)


def test_the_route_reports_and_a_dry_run_says_the_same(api):
    data = bundle(a=guidance(), b={"name": "B", "trigger": {"examples": ["hello"]}})
    before = everything_stored()
    dry = upload(api, data, query="?dry_run=true").json()
    assert everything_stored() == before
    assert upload(api, data).json() == dry
    assert (dry["created"], dry["updated"], dry["unchanged"]) == (["a", "b"], [], [])
    assert [each["path"] for each in dry["warnings"]] == ["skills.json, skills.1, instructions"]
    assert api.ok("get", "export/")["skills"] == []
    assert len(api.ok("get", "export/?drafts=true")["skills"]) == 2


def test_a_skill_md_needs_a_trigger_besides_its_description(api):
    text = "---\nname: refunds\ndescription: Use this for refunds\n{}---\nBe kind.\n"
    refused = refusal(upload(api, text.format(""), "SKILL.md", "?publish=true"), 400, "invalid")
    assert "needs a topic, a keyword, an intent or an example" in refused["detail"]
    [warning] = upload(api, text.format(""), "SKILL.md").json()["warnings"]
    assert '"refunds" is unfinished' in warning["message"]
    assert invalid_paths(api.request("post", "skills/refunds/publish/")) == ["trigger"]
    upload(api, text.format("metadata:\n  keywords: refund\n"), "SKILL.md", "?publish=true")
    assert [match["skill"] for match in api.say("a refund")["matches"]] == ["refunds"]


def test_a_flow_that_reads_dates_is_not_published_where_no_time_zone_is_set(api):
    api.configure(region=None, time_zone=None)
    data = bundle(a=flow("day", ask("day", "done", validation={"type": "date"}), end("done", "Ok")))
    errors = refusal(upload(api, data, query="?publish=true"), 400, "invalid")["errors"]
    assert all('"a" cannot be published' in each["message"] for each in errors)
    assert "(region)" in errors[0]["message"] and "(time_zone)" in errors[1]["message"]
    assert upload(api, data).json()["created"] == ["a"]
    api.configure(region="AE", time_zone="Asia/Dubai")
    assert upload(api, data, query="?publish=true").json()["updated"] == ["a"]


def test_a_bad_request_is_refused_with_its_cause(api, monkeypatch):
    before = everything_stored()
    assert invalid_paths(api.request("post", "import/", {"skills": []})) == ["file"]
    assert invalid_paths(post(api, "x", content_type="multipart/form-data")) == ["file"]
    assert invalid_paths(upload(api, bundle(), query="?publish=yes")) == ["publish"]
    form = {"file": ContentFile(bundle(a=guidance()), "a.json"), "dry_run": "true"}
    assert invalid_paths(post(api, form)) == ["dry_run"]
    assert invalid_paths(api.request("get", "export/?format=pdf")) == ["format"]
    assert "skills.json" in refusal(upload(api, '{"a": '), 400, "invalid")["detail"]
    monkeypatch.setattr(limits, "IMPORT_BYTES", 2**20)
    for size in (2**20 + 1, 2**21):
        assert "1 MB" in refusal(upload(api, " " * size), 413, "too_large")["detail"]
    assert everything_stored() == before


def test_a_file_may_be_larger_than_a_json_body(api):
    assert upload(api, bundle(a=guidance()) + " " * 3 * 2**20).json()["created"] == ["a"]


def test_the_command_shows_progress_and_every_error(api):
    Path("many.json").write_text(bundle(**{f"s{n}": guidance() for n in range(200)}))
    out, err = run("import_skills", "acme", "support", "many.json")
    assert out.endswith("200 created, 0 updated, 0 unchanged.\n")
    assert "Saving: 200 of 200 skills" in err
    Path("bad.json").write_text(bundle(a=guidance(one=1), b=guidance(two=2)))
    with pytest.raises(CommandError, match=r"(?s)bad.json, skills.0, one.*skills.1, two"):
        run("import_skills", "acme", "support", "bad.json")
    with pytest.raises(CommandError, match=r"missing\.json"):
        run("import_skills", "acme", "support", "missing.json")
    with pytest.raises(CommandError, match="no specialist"):
        run("export_skills", "acme", "nobody", "out.json")


@pytest.mark.parametrize(
    ("format_", "name"), [("folder", "{}.yaml"), ("agent-skills", "{}/SKILL.md")]
)
def test_a_folder_loses_only_stale_files_of_ours(api, format_, name):
    for slug in ("kept", "gone", "edited"):
        api.publish(slug, guidance())
    export = "export_skills", "acme", "support", "out", "--format", format_
    run(*export)
    with Path("out", name.format("edited")).open("a") as file:
        file.write("\n\n\n# mine  ")
    Path("out/ci.yaml").write_text("jobs: {}")
    for slug in ("gone", "edited"):
        api.ok("delete", f"skills/{slug}/")
    run(*export)
    left = {path.as_posix()[4:] for path in Path("out").rglob("*") if path.is_file()}
    assert left - {"specialist.settings.yaml"} == {
        name.format("kept"),
        name.format("edited"),
        "ci.yaml",
    }
