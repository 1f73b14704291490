from typing import get_args
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skills.services.definition import Condition
from skills.services.definition.rules import Operator
from skills.services.flow.conditions import holds, judge
from skills.services.flow.paths import Scope
from skills.services.flow.placeholders import to_text


def scope_of(data):
    return Scope({"collected_data": data}, "collected_data", ZoneInfo("Asia/Dubai"))


def compare(found, operator, value):
    return holds(Condition(field="x", operator=operator, value=value), scope_of({"x": found}))


@pytest.mark.parametrize(
    ("found", "operator", "value", "result"),
    [
        ("Pro", "eq", "pro", True),
        (7, "eq", "7.0", True),
        ("007", "eq", 7, True),
        ("007", "eq", "7", False),
        (True, "eq", 1, False),
        (0, "eq", False, False),
        (None, "eq", None, True),
        (None, "eq", "", False),
        (2**63 + 1, "eq", str(2**63), False),
        (["A", 1], "eq", ["a", 1.0], True),
        (None, "neq", "trial", True),
        ("10", "gt", "9", True),
        (0.1, "gte", "0.1", True),
        ("b", "gt", "a", False),
        ("nan", "lt", 1, False),
        (None, "lt", 1, False),
        (True, "gte", 0, False),
        ("2026-01-02", "gt", "2026-01-01", True),
        ("2026-01-01T21:00:00Z", "gt", "2026-01-01", True),
        ("2026-01-01T19:00:00Z", "lte", "2026-01-01", True),
        ("2026-01-01T10:00:00Z", "gt", "2026-01-01T13:00:00+04:00", True),
        ("2026-02-31", "gt", "2026-01-01", False),
        ("2026-01-01", "gt", 5, False),
        ("09:30", "gte", "9:00", True),
        ("09:30", "lt", "10:00", True),
        ("23:59", "lt", "24:00", True),
        ("17:00", "lte", "17:00:00", True),
        ("09:00", "eq", "9:00", True),
        ("09:30", "gt", 9, False),
        ("09:30", "lt", "2026-01-01", False),
        ("25:00", "gt", "09:00", False),
        ("İzmir", "eq", "izmir", True),
        ("izmir", "in", ["Ankara", "İzmir"], True),
        ("Dứa", "neq", "Dừa", True),
        (["退貨"], "contains", "退货", True),
        ("Hello there", "contains", "THERE", True),
        (["a", 2], "contains", "2", True),
        (["abc"], "contains", "b", False),
        (None, "contains", "", False),
        ("B", "in", ["a", "b"], True),
        ("b", "in", "abc", False),
        ("Order AB-12", "matches", r"ab-\d+", True),
        (10045678, "matches", r"^\d{8}$", True),
        (None, "matches", ".*", False),
        ("a" * 5000 + "!", "matches", "^(a+)+$", False),
    ],
)
def test_operators(found, operator, value, result):
    assert compare(found, operator, value) is result


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=4,
)


@given(JSON, st.sampled_from(get_args(Operator)), JSON)
def test_any_two_values_give_true_or_false(found, operator, value):
    assert compare(found, operator, value) in (True, False)
    assert compare(found, "eq", found)
    assert (
        compare(found, "eq", value) == compare(value, "eq", found) != compare(found, "neq", value)
    )


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("order.items.0.sku", "A"),
        ("collectedData.order.items.0.sku", "A"),
        ("order.items.1.sku", None),
        ("order.items.-1", None),
        ("order.__class__", None),
        ("order.items.0.sku.upper", None),
    ],
)
def test_paths_index_json_only(path, value):
    assert scope_of({"order": {"items": [{"sku": "A"}]}}).lookup(path) == value


@pytest.mark.parametrize(
    ("value", "text"),
    [(None, ""), (3.0, "3"), (100.0, "100"), (1e-7, "0.0000001"), (["a", 2, True], "a, 2, Yes")],
)
def test_values_as_customers_read_them(value, text):
    assert to_text(value, "Yes", "No") == text


def test_options_that_differ_by_a_mark_are_two():
    condition, scope = Condition(field="x", operator="eq", value="Cà"), scope_of({"x": "Ca"})
    assert judge(condition, scope)
    assert not judge(condition, scope, is_option=True)
