from concurrent.futures import ThreadPoolExecutor

import pytest
from axes.models import AccessAttempt
from django.db import connections

from skills.services.errors import Throttled
from skills.signin.guessing import guess, lift_lockouts
from tests.factories import PASSWORD


def attempt(request, user=None, *, is_right=False):
    try:
        with guess(request, "link", user):
            if not is_right:
                raise LookupError
    except LookupError:
        return "wrong"
    except Throttled:
        return "refused"
    return "right"


def test_right_guesses_are_free_and_forgive_nothing(db, rf):
    request = rf.post("/link/?token=hush", {"token": "hush"})
    answers = [attempt(request, is_right=is_right) for is_right in [True, False] * 20 + [True]]
    assert answers == ["right", "wrong"] * 20 + ["refused"]
    assert attempt(rf.get("/", REMOTE_ADDR="192.0.2.1")) == "wrong"
    assert "hush" not in str(list(AccessAttempt.objects.values()))


@pytest.mark.django_db(transaction=True)
def test_guesses_sent_together_do_not_pass_the_limit(owner):
    def in_thread(_):
        try:
            return attempt(None, owner.user)
        finally:
            connections.close_all()

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(in_thread, range(18))).count("wrong") == 5
    lift_lockouts(owner.user)
    assert attempt(None, owner.user) == "wrong"


def test_the_old_password_cannot_be_guessed_from_an_open_login(operator):
    new = dict.fromkeys(("new_password1", "new_password2"), "a quite different one")
    for old in ["wrong"] * 5 + [PASSWORD]:
        page = operator.post("/admin/password_change/", {"old_password": old, **new})
    assert "too many attempts" in page.text
