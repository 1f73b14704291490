"""Importing again, and articles in an export."""

import re
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.test import Client

from skills.actions.articles import create_article, spec_of
from skills.roles import Actor
from skills.services import limits
from skills.services.knowledge.article import ArticleSpec
from tests.api_client import Api
from tests.factories import SpecialistFactory
from tests.skills.admin.test_import_export import HOSTILE, send
from tests.skills.api.samples import everything_stored, guidance, refusal
from tests.skills.import_export.articles.files import file, zip_of
from tests.skills.import_export.test_routes import bundle, run, upload

RETURNS = "# Returns\nWithin 30 days."
LONGER = "# Returns\nWithin 60 days."


def post(api, name, data):
    client = Client(headers={"Authorization": f"Bearer {api.key}"})
    return client.post(
        f"{api.url}articles/import/", {"file": ContentFile(file(name, data).data, name)}
    )


def bring(api, name, data):
    """How many were created, updated and unchanged."""
    response = post(api, name, data)
    assert response.status_code == 200, response.text
    return tuple(len(response.json()[each]) for each in ("created", "updated", "unchanged"))


def write(specialist, title, text, **fields):
    spec = ArticleSpec(title=title, text=text, **fields)
    return create_article(Actor.command(specialist.organization_id), specialist, spec)


def stored(specialist):
    return {each.source_key: dict(spec_of(each)) for each in specialist.articles.all()}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("returns.md", LONGER),
        ("returns.md", "# Sending back\nWithin 60 days."),
        ("returns (1).md", LONGER),
        ("policy.txt", "RETURNS\nWithin 60 days."),
        ("help.zip", zip_of({"help/returns.md": "# Sending back\nWithin 60 days."})),
    ],
    ids=lambda value: str(value)[:14],
)
def test_a_file_is_recognised_and_keeps_what_operators_set(api, specialist, name, data):
    [created] = post(api, "returns.md", RETURNS).json()["created"]
    assert bring(api, "returns.md", RETURNS) == (0, 0, 1)
    theirs = {"enabled": False, "questions": ["Send back?"], "url": "https://a.example/"}
    specialist.articles.update(**theirs)
    assert bring(api, name, data) == (0, 1, 0)
    assert bring(api, name, data) == (0, 0, 1)
    [article] = specialist.articles.values("id", "text", *theirs)
    assert article | {"id": str(article["id"])} == {
        "id": created["id"],
        "text": "Within 60 days.",
        **theirs,
    }


def test_rows_are_recognised_by_their_questions(api):
    assert bring(api, "a.csv", "question,answer\nWhen?,At 9.\nWhen?,At 10.\nWho?,Us.") == (3, 0, 0)
    table = "question,answer\nWhy?,So.\nwho,We.\nWhen?,At 10.\nWhen?,At 9."
    assert bring(api, "b.csv", table) == (1, 1, 2)
    assert bring(api, "b.csv", table) == (0, 0, 4)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            {"en/a.md": f"---\nlang: en\n---\n{RETURNS}"},
            {"fr/a.md": f"---\nlang: fr\n---\n{LONGER}"},
        ),
        ({"shoes/a.md": "# Shoes\nYes."}, {"hats/a.md": "# Hats\nNo."}),
        ({"index.md": "# Shoes\nYes."}, {"index.md": "# Hats\nNo."}),
        ({"a.md": RETURNS}, {"a.csv": "question,answer\nReturns,Ask us."}),
    ],
)
def test_another_article_is_not_overwritten(api, first, second):
    assert [bring(api, "a.zip", zip_of(each)) for each in (first, second)] == [(1, 0, 0)] * 2
    assert [bring(api, "a.zip", zip_of(each)) for each in (first, second)] == [(0, 0, 1)] * 2


def test_what_was_written_here_stays(api, specialist):
    write(specialist, "Returns", "Ask us.")
    assert "was written here" in post(api, "a.md", RETURNS).json()["warnings"][0]["message"]
    assert {each.text for each in specialist.articles.all()} == {"Ask us.", "Within 30 days."}


def test_nothing_is_half_imported(api, monkeypatch):
    bring(api, "a.md", RETURNS)
    before = everything_stored()
    files = {"b.md": LONGER, "c.md": "# Hours\nAt nine."}
    problem = refusal(
        post(api, "a.zip", zip_of(files | {"x.md": "", "y.pdf": "?"})), 400, "invalid"
    )
    assert [error["path"] for error in problem["errors"]] == ["a.zip/y.pdf"]
    monkeypatch.setattr(limits, "PASSAGES", 1)
    assert "at most 1 passages" in post(api, "a.zip", zip_of(files)).text
    assert everything_stored() == before


@pytest.fixture
def library(api, specialist):
    bring(api, "returns.md", RETURNS)
    write(specialist, "007", "no\n\n  - a: b  \n#", questions=["1.10", "null"], language="no")
    write(specialist, "退货", HOSTILE, url="https://a.example/?a=1#b", enabled=False)
    write(specialist, "退货", HOSTILE)
    return stored(specialist)


@pytest.mark.parametrize("format_", ["json", "yaml", "folder"])
def test_articles_come_back_whole(api, specialist, library, format_):
    other = SpecialistFactory(organization=specialist.organization)
    data, name = api.request("get", f"export/?format={format_}").content, f"a.{format_}"
    assert len(upload(Api(other), data, name, "?dry_run=true").json()["articles"]["created"]) == 4
    assert stored(other) == {}
    upload(Api(other), data, name)
    assert stored(other) == library
    assert Api(other).request("get", f"export/?format={format_}").content == data
    assert len(upload(Api(other), data, name).json()["articles"]["unchanged"]) == 4

    specialist.articles.update(enabled=True, questions=["Added"])
    assert len(upload(api, data, name).json()["articles"]["updated"]) == 4
    assert upload(api, bundle(a=guidance())).json()["created"] == ["a"]
    assert stored(specialist) == library


def test_the_commands_keep_a_folder_in_step(specialist, library, tmp_path):
    place = specialist.organization.slug, specialist.slug
    run("export_skills", *place, tmp_path)
    specialist.articles.filter(title="Returns").delete()
    assert "created article Returns" in run("import_skills", *place, tmp_path)[0]
    specialist.articles.exclude(title="Returns").delete()
    assert run("export_skills", *place, tmp_path)[0].count("Removed") == 3
    assert [each.name[:8] for each in Path(tmp_path, "articles").iterdir()] == ["returns-"]
    assert "cannot hold articles" in run("export_skills", *place, tmp_path / "a.csv")[1]


def test_the_preview_shows_articles_and_holds_only_while_they_stay(
    operator, api, specialist, library
):
    data = api.request("get", "export/").text
    specialist.articles.filter(title="退货").delete()
    preview = send(operator, data).text
    assert "Import 2 articles" in preview and "&lt;img" in preview and HOSTILE not in preview
    seen = re.search(r'name="fingerprint" value="(\w+)"', preview)[1]
    bring(api, "returns.md", LONGER)
    assert "since the preview" in send(operator, data, fingerprint=seen).text
    seen = re.search(r'name="fingerprint" value="(\w+)"', send(operator, data).text)[1]
    assert send(operator, data, fingerprint=seen).status_code == 302
    assert stored(specialist) == library
