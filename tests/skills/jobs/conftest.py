import pytest

from skills.jobs import kinds


@pytest.fixture
def only_the_tests_kinds():
    registered = dict(kinds.KINDS)
    kinds.KINDS.clear()
    yield
    kinds.KINDS.clear()
    kinds.KINDS.update(registered)
