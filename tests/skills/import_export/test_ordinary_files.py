"""Files as people really have them: one odd item costs a warning, and never the file."""

import pytest
from django.core.files.base import ContentFile

from skills.import_export.archive import zipped
from skills.import_export.articles.reading import read_articles
from skills.import_export.reading import read
from skills.import_export.skill_set import File
from tests.admin_client import SUPPORT
from tests.definitions import flow, guidance, say
from tests.skills.api.samples import refusal
from tests.skills.import_export.test_routes import bundle, upload
from tests.skills.import_export.test_tables import examples
from tests.skills.import_export.test_workbooks import HEADER, saved, workbook


def files(**texts):
    return [File(name, text.encode()) for name, text in texts.items()]


def table(text):
    return read([File("t.csv", text.encode())])


def said(skill_set):
    return "\n".join(map(str, skill_set.warnings))


def test_too_many_examples_give_a_varied_500(api):
    alike = [f"where is my order{'?' * n}" for n in range(1, 701)]
    others = [f"parcel word{n}" for n in range(59)]
    text = "text,skill\n" + "".join(f"{each},track\n" for each in alike + others)
    found = table(text)
    kept = examples(found)["track"]
    assert len(kept) == 500 and set(others) <= set(kept)
    assert "759 examples" in said(found)

    api.publish("track", guidance(trigger={"examples": ["mine"]}))
    report = upload(api, text, "t.csv", "?dry_run=false").json()
    draft = api.ok("get", "skills/track/")["definition"]["trigger"]["examples"]
    assert (report["updated"], draft[0], len(draft)) == (["track"], "mine", 500)
    assert upload(api, text, "t.csv").json()["unchanged"] == ["track"]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (f"text,skill\na,Refund\n{'x' * 1001},Refund\nb,Refund", "row 3: This example has 1,001"),
        ("text,skill,\na,Refund,\nb,Refund,ask Noor", "Column 3 was not imported"),
        ("skill,text,\nRefund,a,\nRefund,b,ask Noor", "Column 3 was not imported"),
        ("text,skill\na,Refund\nb,Refund,ask Noor", "Column 3 was not imported"),
        ("text,skill\na,Refund\nb,refund", '"refund" was taken for the same skill as "Refund"'),
    ],
    ids=["long", "note", "note after text", "typed note", "case"],
)
def test_one_odd_row_gives_a_warning(text, warning):
    found = table(text)
    assert examples(found) == {"refund": ["a", "b"]}
    assert warning in said(found)


@pytest.mark.parametrize(
    "header",
    [
        "Messages,Skills",
        "Customer message,Intent name",
        "Customer’s messages,Categories",
        "user_utterance,tag",
        "TrainingPhrases,IntentName",
        "Example(s),Skill:",
        "الرسالة,التصنيف",
    ],
)
def test_headers(header):
    found = table(f"Examples for May\n{header}\na,x\n")
    assert (examples(found), found.warnings) == ({"x": ["a"]}, [])


@pytest.mark.parametrize(
    "rows", ["hi,Hi,Welcome\nhi,Hey,Welcome", "hi,\"['Hi', 'Hey']\",\"['Welcome', 'Hello']\""]
)
def test_patterns_and_responses(rows):
    [skill] = table(f"intent,patterns,responses\n{rows}").skills
    assert skill.definition["trigger"]["examples"] == ["Hi", "Hey"]
    assert skill.definition["answer"] == "Welcome"


def test_rows_in_json():
    rows = ['{"Message": "a", "intent": 7}', '{"intent": 7}']
    for name, text in {"t.json": f"[{','.join(rows)}]", "t.jsonl": "\n".join(rows)}.items():
        found = read([File(name, text.encode())])
        assert examples(found) == {"7": ["a"]} and "This row was skipped" in said(found)


def test_a_long_skill_md_is_left_out():
    text = "---\nname: {}\ndescription: D\n---\n{}"
    skills = {"a/SKILL.md": text.format("a", "Short"), "b/SKILL.md": text.format("b", "x" * 50_001)}
    found = read(files(**skills))
    assert [skill.slug for skill in found.skills] == ["a"]
    assert "b/SKILL.md, instructions: Left out: this skill has 50,001" in said(found)


def test_a_rasa_project():
    nlu = "nlu:\n" + "".join(
        f"- intent: {name}\n  examples: |\n    - {name} one\n    {name} two\n"
        for name in ("faq/hours", "greet", "bye", "order")
    )
    project = {
        "bot/data/nlu.yml": nlu + "responses:\n  utter_faq/hours:\n  - text: Nine to five.\n",
        "bot/data/rules.yml": "rules:\n- steps:\n  - intent: bye\n  - action: utter_farewell\n",
        "bot/domain.yml": "responses:\n  utter_greet:\n  - text: Hi {name}\n  - text: Hello\n"
        "  utter_farewell:\n  - text: Goodbye\n  utter_order:\n  - text: It is {status}\n",
        "bot/tests/test_nlu.yml": "nlu:\n- intent: greet\n  examples: |\n    - held out\n",
    }
    found = read([File("bot.zip", zipped(files(**project)))])
    answers = {skill.slug: skill.definition.get("answer") for skill in found.skills}
    assert answers == {
        "faq-hours": "Nine to five.",
        "greet": "Hello",
        "bye": "Goodbye",
        "order": None,
    }
    assert examples(found)["greet"] == ["greet one", "greet two"]
    for warning in ('lacks its "- "', "tests are not examples", "utter_order: Left out"):
        assert warning in said(found)


def test_hidden_rows_are_left_out_with_a_warning():
    book = workbook(s=[HEADER, ["a", "x"], ["b", "x"]], t=[["Q", "A"], ["c?", "C"], ["d?", "D"]])
    book["s"].row_dimensions[2].hidden = book["t"].row_dimensions[3].hidden = True
    file = File("t.xlsx", saved(book).getvalue())
    skills, articles = read([file]), read_articles([file])
    assert examples(skills) == {"x": ["b"]}
    assert [each.spec.title for each in articles.articles] == ["c?"]
    assert "Hidden rows were left out: 1" in said(skills) and "row 3" in said(articles)


def test_one_odd_article_gives_a_warning():
    pages = {"faq.csv": f"question,answer\nWhy?,So.\n{'x' * 501},Long", "index.md": "# Help"}
    found = read_articles([File("help.zip", zipped(files(**pages)))])
    assert [each.spec.title for each in found.articles] == ["Why?"]
    assert "row 3" in said(found) and "index.md: Left out" in said(found)


def test_a_label_may_be_a_skill_s_name_and_a_flow_takes_only_examples(api):
    returns = flow("return", say("hi", "Hi"), name="Return an item")
    rows = "text,skill,instructions,answer\nsend it back,Return an item,Be kind,Sure\nundo,rma,,"
    together = read(files(**{"a.json": bundle(rma=returns), "t.csv": rows}))
    assert [set(skill.definition) for skill in together.skills] == [set(returns)]

    api.publish("rma", returns)
    report = upload(api, rows, "t.csv", "?publish=true").json()
    assert (report["created"], report["updated"], len(report["warnings"])) == ([], ["rma"], 2)
    exported = api.request("get", "export/?format=csv").content
    assert b"undo,Return an item" in exported
    assert upload(api, exported, "t.csv").json()["unchanged"] == ["rma"]

    api.publish("other", returns)
    assert "other, rma" in refusal(upload(api, rows, "t.csv"), 400, "invalid")["detail"]
    assert b"undo,rma" in api.request("get", "export/?format=csv").content


ROWS = [["Ref", "Filed under", "What they wrote"], ["1", "Refund", "money back"]]


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_an_operator_points_at_the_columns(operator, api, name):
    data = "\n".join(map(";".join, ROWS)) if name == "t.csv" else saved(workbook(s=ROWS)).getvalue()

    def send(page, **fields):
        return operator.post(f"{SUPPORT}{page}/", {"file": ContentFile(data, name), **fields}).text

    for page in ("exchange", "articles/import"):
        assert 'name="column-2"' in send(page)
        assert "Choose one column" in send(page, first_row=2, **{"column-1": "answer"})
    chosen = {"column-1": "skill", "column-2": "text"}
    assert "Import 1 draft" in send("exchange", first_row=2, **chosen)
    assert "Import 2 drafts" in send("exchange", first_row=1, **chosen)
    send("articles/import", first_row=2, **{"column-1": "question", "column-2": "answer"})
    assert [each["title"] for each in api.ok("get", "articles/")["results"]] == ["Refund"]
