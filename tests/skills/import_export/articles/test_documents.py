"""Markdown, text, HTML and zips."""

import subprocess
import sys

import pytest

from skills.services import limits
from tests.skills.import_export.articles.files import refused, specs, warnings, zip_of

RETURNS = {"title": "Returns", "text": "Within 30 days.\n\n## Gifts\n\nWith the receipt."}
BODY = RETURNS["text"]


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.md", f"# Returns\n\n{BODY}\n"),
        ("a.MD", f"\n\n## **Returns** ##\n{BODY}".replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.markdown", f"Returns\n=======\n{BODY}".encode("utf-16")),
        ("a.md", f"---\ntitle: Returns\ndate: 2024-01-02\nurl: /returns/\n---\n{BODY}"),
        ("a.md", f"---\nTitle: Returns\n---\n# Returns\n{BODY}"),
        ("a.md", f"---\n---\n# Returns\n{BODY}"),
        ("returns.md", BODY),
        ("returns.txt", BODY),
        ("a.txt", f"Returns\n\n{BODY}"),
    ],
)
def test_one_article_however_it_is_saved(name, data):
    assert specs(name, data) == [RETURNS]


def test_front_matter_stays_as_typed():
    front = "title: Order #1: it's late\nlang: no\nurl: https://a.example/x\ndraft: true"
    assert specs("a.md", f"---\n{front}\nquestions: [007, Late?]\n---\nSorry.") == [
        {
            "title": "Order #1: it's late",
            "text": "Sorry.",
            "url": "https://a.example/x",
            "language": "no",
            "questions": ["007", "Late?"],
            "enabled": False,
        }
    ]


@pytest.mark.parametrize(
    "text",
    ["```\n# a comment\n```", "We ship to all of\nthe islands.", "---\nA rule.\n\n---\nEnd."],
)
def test_what_is_no_title_stays_in_the_text(text):
    assert specs("ship_times.txt", text) == [{"title": "Ship times", "text": text}]


PAGE = """<!doctype html><html lang="en-gb"><head><title>Returns | Acme</title>
<link rel="canonical" href="https://acme.example/help/returns"><style>p {}</style></head><body>
<header><a href="/">Acme</a></header><nav>Home</nav><div class="cookie-banner">Cookies</div>
<form><h1>Returns</h1><script>track()</script><!-- a comment --><p>Send it
   back, with <a href="label (1).pdf">a label</a>.<a href="javascript:go()"> Go</a>
<p style="display: none">Hidden<ul><li>Shoes<li>Hats</ul>
<table><tr><td>Zone<td>Price<tr><td>EU<td>5&nbsp;&euro;</table>
<details><summary>Gifts?</summary>Yes.</details>
<button aria-controls="p">Sales?</button><div id="p" hidden>No.</div><button>Print</button></form>
<div id="footer">Jobs</div><footer>Legal</footer>"""


def test_a_page_gives_its_own_content():
    assert specs("a.html", PAGE) == [
        {
            "title": "Returns",
            "url": "https://acme.example/help/returns",
            "language": "en-GB",
            "text": "Send it back, with [a label](https://acme.example/help/label%20%281%29.pdf)."
            " Go\n\n- Shoes\n- Hats\n\n| Zone | Price |\n| --- | --- |\n| EU | 5\xa0€ |"
            "\n\n### Gifts?\n\nYes.\n\n### Sales?\n\nNo.",
        }
    ]


@pytest.mark.parametrize(
    ("declared", "encoding", "text"),
    [
        ("windows-1256", "cp1256", "الإرجاع مجاني"),
        ("gb2312", "gbk", "退货免费"),
        ("iso-8859-1", "cp1252", "Le retour coûte 5 €"),
        ("iso-8859-1", "utf-8", "Le retour coûte 5 €"),
    ],
)
def test_a_pages_encoding(declared, encoding, text):
    page = f"<meta charset={declared}><title>T</title><p>{text}".encode(encoding)
    assert specs("a.htm", page) == [{"title": "T", "text": text}]


@pytest.mark.parametrize(
    "page",
    [
        "<title>Acme</title><h2>Returns</h2>Free.",
        "<title>Acme</title><header><h1>Returns</h1></header>Free.",
        "<title>Returns | Acme</title><header><h1>Acme</h1></header><h2>Returns</h2>Free.",
        "<title>Acme</title><article><h1>Returns</h1>Free.</article>",
        "<h1>Acme</h1><main><header><h1>Returns</h1></header>Free.</main>",
    ],
)
def test_a_page_is_not_named_after_its_site(page):
    assert specs("a.html", page) == [{"title": "Returns", "text": "Free."}]


def test_a_zip_of_folders():
    files = {
        "help/returns/index.md": BODY,
        "help/page.html": "<h1>Hours</h1>At nine.",
        "help/page_files/frame.html": "<p>An advert",
        "help/logo.png": b"\x89PNG",
        "help/.draft.md": "Not yet.",
        "__MACOSX/help/._page.html": b"\0\5",
    }
    assert specs("a.zip", zip_of(files)) == [{"title": "Hours", "text": "At nine."}, RETURNS]
    assert warnings("a.zip", zip_of(files)).startswith("a.zip/help/logo.png: Left out")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        *((f"a.{end}", " \n", "is empty") for end in ("md", "txt", "html", "pdf", "csv", "zip")),
        ("a.md", "# Only a title", "nothing but its title"),
        ("a.html", "<script>render()</script><nav>Home</nav>", "no text"),
        ("a.html", "<div>" * 5_000 + "<i>a", "nested too deeply"),
        ("a.docx", b"PK\3\4", "Save it as HTML or PDF"),
        ("notes", "Text.", "type of file"),
        ("a.txt", b"\x01\x02\x03\x04abc", "not plain text"),
        ("a.md", "---\ntitle: [\nurl: {\n---\nText.", "not valid YAML"),
        ("a.md", "---\nurl: javascript:x\n---\nText.", "https://"),
        ("a.md", "a" * (limits.ARTICLE_CHARS + 1), "500,000 characters"),
        ("a.zip", zip_of({"a.md": BODY})[:-9], "cannot be read"),
        ("a.zip", zip_of({"../a.md": BODY}), "outside"),
        ("a.zip", zip_of({"a.png": "x"}), "no articles"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_a_refusal_names_the_file_and_the_cause(name, data, cause):
    assert cause in refused(name, data)


def test_a_worker_imports_no_parser_of_pages():
    code = "import sys, skills.import_export.articles.reading; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pdfminer", "bs4", "markdownify", "markdown_it"} & set(loaded)
