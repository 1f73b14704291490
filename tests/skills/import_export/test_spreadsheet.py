import csv
import io
from itertools import count, islice

import pytest

from skills.import_export import spreadsheet


def read_back(*cells):
    written = b"".join(spreadsheet.chunks(["name"], [cells]))
    assert written.startswith(b"\xef\xbb\xbfname\r\n")
    return list(csv.reader(io.StringIO(written.decode("utf-8-sig"), newline="")))[1]


@pytest.mark.parametrize("lead", ["", " ", "\t", "\r\n", "\u00a0\u3000", "\u200f", "\x01"])
@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1+2", "@SUM(A1)", "＝1+1"])
def test_a_formula_stays_text(lead, formula):
    assert read_back(lead + formula) == [f"'{lead}{formula}"]


def test_everything_else_is_as_it_was():
    texts = ["أين طلبي؟", "退款", 'a "b", c\nd', "1=1", " x", ""]
    assert read_back(*texts, -5, None) == [*texts, "-5", ""]


def test_rows_are_read_only_as_they_are_sent():
    numbers = count()
    sent = list(islice(spreadsheet.chunks(["n"], ([n, "x" * 1000] for n in numbers)), 3))
    assert all(sent)
    assert next(numbers) < 200
