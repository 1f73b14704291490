import pytest

from skills.actions.members import add_member
from skills.models.usernames import free_username, user_named
from skills.services.errors import Invalid
from tests.factories import MembershipFactory, UserFactory
from tests.skills.admin.account.steps import is_in, log_in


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


def test_twins_both_log_in_and_others_in_any_case(owner):
    for name in ("kim", "Kim"):
        twin = MembershipFactory(organization=owner.organization, user__username=name)
        assert log_in(name).session["_auth_user_id"] == str(twin.user_id)
    assert log_in("Kim").session["_auth_user_id"] != log_in("kim").session["_auth_user_id"]
    assert is_in(log_in("OWNER")) and not is_in(log_in("KIM"))
