import pytest

from skills.actions.members import add_member
from skills.models.usernames import free_username, user_named
from skills.services.errors import Invalid
from tests.factories import UserFactory


@pytest.mark.parametrize(("name", "typed"), [("kim", "KIM"), ("Émile", "éMILE"), ("οδός", "ΟΔΌΣ")])
def test_names_that_differ_only_in_case_are_one_person(owner, name, typed):
    user = UserFactory(username=name)
    assert user_named(typed) == user == add_member(owner.actor, typed, "member").user
    assert free_username(f" {typed}!") == f"{typed}-2"


def test_twins_keep_their_exact_names_and_get_no_third(owner):
    twins = [UserFactory(username=name) for name in ("kim", "Kim")]
    assert [user_named(name) for name in ("kim", "Kim", "KIM", "ki\0")] == [*twins, None, None]
    with pytest.raises(Invalid, match="already has this username"):
        add_member(owner.actor, "KIM", "member")
