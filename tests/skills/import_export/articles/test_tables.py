import pytest

from tests.skills.import_export.articles.files import refused, specs, warnings, workbook

ROWS = [("Do you ship, too?", "Yes, daily."), ("When?", "At nine.")]
READ = [{"title": title, "text": text} for title, text in ROWS]
TSV = "\n".join("\t".join(row) for row in ROWS)


@pytest.mark.parametrize(
    "header",
    [
        "Question\tAnswer",
        "Our FAQ\n\nTITLE *\ttext:",
        "السؤال\tالاجابه",
        "問題\t答案",
        "Pregunta\tRespuesta",
        "Question\tReponse",
        "",
    ],
)
def test_the_usual_headers_or_none(header):
    assert specs("a.tsv", f"{header}\n{TSV}") == READ
    rows = [each.split("\t") for each in header.split("\n")]
    assert specs("a.xlsx", workbook(*rows, *ROWS)) == READ


@pytest.mark.parametrize(
    "text",
    [
        'answer,question\n"Yes, daily.","Do you ship, too?"\nAt nine.,When?',
        '"Do you ship, too?","Yes, daily."\nWhen?,At nine.',
        "Yes, daily.;Do you ship, too?\nAt nine.;When?",
        "Do you ship, too?;Yes, daily.\nWhen?;At nine.",
    ],
)
def test_delimiters(text):
    assert specs("a.csv", text) == READ


def test_the_other_columns():
    rows = [
        ["id", "question", "answer", "Link", "Language", "Other questions", "question 2"],
        [
            1,
            "Où ?",
            "Ici.",
            "https://a.example/",
            "Français",
            "Adresse ?\nLieu ? | Plan ?",
            "Rue ?",
        ],
        [2, "Quand ?"],
    ]
    assert specs("a.xlsx", workbook(*rows)) == [
        {
            "title": "Où ?",
            "text": "Ici.",
            "url": "https://a.example/",
            "language": "fr",
            "questions": ["Adresse ?", "Lieu ?", "Plan ?", "Rue ?"],
        }
    ]
    noted = warnings("a.xlsx", workbook(*rows))
    assert 'Column "id" was not imported' in noted and "row 3: This row has no answer" in noted


def test_a_merged_answer_belongs_to_each_row():
    book = workbook(["q", "a"], ["When?", "At nine."], ["How early?"], merged=["B2:B3"])
    assert [each["text"] for each in specs("a.xlsx", book)] == ["At nine.", "At nine."]


def test_a_repeated_question_loses_no_answer():
    table = "question,answer\nWhen?,At nine.\nwhen,At nine.\nWhen?,At ten."
    assert [each["text"] for each in specs("a.csv", table)] == ["At nine.", "At ten."]
    assert "row 4: This repeats a.csv, row 2" in warnings("a.csv", table)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Frage,Antwort\nWann?,Um neun.", "Name the columns"),
        ("text,skill\nwhere is it,orders", "Name the columns"),
        ("1,When?\n2,Where?", "Name the columns"),
        ("When?\nWhere?", "Name the columns"),
        ("question,answer\n", "No row has both"),
        ("question,answer,answer\nWhen?,Now,Later", "Two columns"),
        ("question,answer\nWhen?,Now, or later", "row 2: This row has 3 cells"),
        ("Where?,Here.\nWhen?,Now, or later", "row 2: This row has more cells"),
        ('question,answer\nWhen?,"Now', "row 2: A cell opens with a quote"),
        ("question,answer,language\nWhen?,Now,Klingon", "row 2, language"),
    ],
)
def test_a_refusal_names_the_row_and_the_cause(text, cause):
    assert cause in refused("a.csv", text)
