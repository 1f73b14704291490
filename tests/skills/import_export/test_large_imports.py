"""An import that unpacks to much is read in a child process, and refused past its limits."""

import os

import pytest

from skills.import_export import large_imports
from skills.import_export.archive import zipped
from skills.import_export.articles.reading import read_articles
from skills.import_export.large_imports import read_safely
from skills.import_export.reading import read
from skills.import_export.skill_set import File
from skills.services import limits
from skills.services.errors import TooLarge
from tests.skills.import_export.test_routes import bundle, upload

PADDING = " " * (limits.SMALL_IMPORT_BYTES + 1)
LARGE = [File("a.zip", zipped([File("a.json", PADDING.encode())]))]


def process_of(files):
    return os.getpid()


def hoard(files):
    return bytes(2 * limits.DOCUMENT_MEMORY_BYTES)


def test_a_large_import_is_read_as_a_small_one(api):
    skill = {"name": "A", "instructions": "Help."}
    assert upload(api, bundle(a=skill) + PADDING).json()["created"] == ["a"]


def test_a_small_zip_of_millions_of_values_is_refused_with_the_cause(api):
    dense = File("a.json", b"[" + b"{}," * 3_000_000 + b"{}]")
    [error] = upload(api, zipped([dense]), "a.zip").json()["errors"]
    assert error["path"] == "a.zip/a.json" and "the limit of 1,125,000 JSON" in error["message"]


def test_only_what_may_unpack_to_much_leaves_the_process():
    assert read_safely(process_of, [File("a.zip", zipped([File("a.json", b"{}")]))]) == os.getpid()
    assert large_imports._is_large(LARGE)
    assert large_imports._is_large([File("b.zip", zipped(LARGE))])


@pytest.mark.skipif(os.uname().sysname != "Linux", reason="Only Linux has the limit on memory.")
def test_reading_has_a_limit_on_memory():
    with pytest.raises(TooLarge, match="1 GB of memory"):
        read_safely(hoard, LARGE)


def test_a_large_import_of_articles_may_hold_a_web_page():
    page = File("a.html", f"<h1>Returns</h1><p>Send it back.</p>{PADDING}".encode())
    [article] = read_safely(read_articles, [page]).articles
    assert (article.spec.title, article.spec.text) == ("Returns", "Send it back.")


@pytest.mark.parametrize("limit", ["IMPORT_ROWS", "IMPORT_SKILLS"])
@pytest.mark.parametrize(
    ("name", "head", "row"),
    [("a.csv", "text,skill\n", "hi,s{}\n"), ("a.jsonl", "", '{{"text":"hi","skill":"s{}"}}\n')],
)
def test_a_table_has_limits(monkeypatch, limit, name, head, row):
    def table(count):
        return [File(name, (head + "".join(map(row.format, range(count)))).encode())]

    monkeypatch.setattr(limits, limit, 5)
    assert len(read(table(4)).skills) == 4
    with pytest.raises(TooLarge, match="the limit of 5 "):
        read(table(6))


def test_an_imported_skill_is_held_to_the_limits(api):
    skill = {"name": "A", "red_lines": [{}] * (limits.ITEMS + 1)}
    [error] = upload(api, bundle(a=skill)).json()["errors"]
    assert error["path"].endswith("red_lines") and "the limit of 1,000" in error["message"]
