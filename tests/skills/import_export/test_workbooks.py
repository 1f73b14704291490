import datetime
import io
import zipfile

import openpyxl
import pytest

from skills.import_export.skill_set import File
from skills.import_export.table import read_table
from skills.services.errors import Invalid, TooLarge
from tests.skills.import_export.test_tables import examples

HEADER = ["Text", "Skill"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer


def read(buffer):
    return read_table(File("t.xlsx", buffer.getvalue()))


def test_every_visible_sheet_with_a_header_is_read():
    book = workbook(
        notes=[["Read me"]],
        one=[["Title"], [], HEADER, ["a", "x"]],
        two=[HEADER[::-1], ["x", "b"]],
        old=[HEADER, ["c", "x"]],
    )
    book["old"].sheet_state = "hidden"
    skill_set = read(saved(book))
    assert examples(skill_set) == {"x": ["a", "b"]}
    assert [w.path for w in skill_set.warnings] == ['t.xlsx, sheet "notes"', 't.xlsx, sheet "old"']


def test_a_merged_label_covers_its_rows_only():
    book = workbook(s=[HEADER, ["a", "x"], ["b"], ["c"]])
    book["s"].merge_cells("B2:B3")
    assert examples(read(saved(book))) == {"x": ["a", "b"]}


def test_numbers_and_dates():
    values = [7, 12.0, 0.1 + 0.2, True, datetime.date(2024, 2, 1), "a_x000D_\nb"]
    book = workbook(s=[HEADER, *([value, 0] for value in values)])
    book["s"]["A2"].number_format = "000"
    skill_set = read(saved(book))
    assert examples(skill_set) == {"0": ["007", "12", "0.3", "TRUE", "2024-02-01", "a\nb"]}
    assert [w.path for w in skill_set.warnings] == ['t.xlsx, sheet "s", row 6']


def test_a_formula_gives_its_saved_result():
    source = zipfile.ZipFile(saved(workbook(s=[HEADER, ["=1+1", "x"]])))
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in source.namelist():
            data = source.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            archive.writestr(name, data.replace(b"<v></v>", b"<v>2</v>"))
    assert examples(read(buffer)) == {"x": ["2"]}


@pytest.mark.parametrize(("value", "cause"), [("=1+1", "no saved result"), ("#N/A", "#N/A")])
def test_a_cell_with_no_value_is_named(value, cause):
    skill_set = read(saved(workbook(s=[HEADER, ["a", value], ["b", "x"]])))
    assert examples(skill_set) == {"x": ["b"]}
    [warning] = map(str, skill_set.warnings)
    assert "row 2: This row was skipped. Cell B2" in warning and cause in warning


def test_a_workbook_that_unpacks_past_the_limit_is_refused():
    buffer = saved(workbook(s=[HEADER, ["a", "x"]]))
    with zipfile.ZipFile(buffer, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/media/big", bytes(101 * 2**20))
    with pytest.raises(TooLarge, match=r"t\.xlsx.*100 MB"):
        read(buffer)


def test_a_damaged_workbook_is_refused():
    with pytest.raises(Invalid, match="cannot be read as an xlsx"):
        read(io.BytesIO(saved(workbook()).getvalue()[:500]))
