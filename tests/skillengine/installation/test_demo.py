import re
import stat

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from skillengine.example_shop.credentials import working_credentials
from skillengine.example_shop.loader import web_chat
from skills.models import ApiKey
from tests.factories import PASSWORD, SpecialistFactory, UserFactory
from tests.skillengine.installation.visitor import (
    follow_the_tour,
    printed,
    see_the_runs_in_the_admin,
)


def can_log_in(username, password):
    return User.objects.get(username=username).check_password(password)


def test_the_printed_lines_work_again_and_after_a_restart(machine):
    with machine.serve("--demo") as server:
        assert len(follow_the_tour(server)) == 2
        assert len(follow_the_tour(server)) == 4
        login = printed(server, "Password"), printed(server, "API key")
        chat = re.search(r"http\S+", server.log)[0].removeprefix(server.url)
        assert re.fullmatch(r"/chat/[-0-9a-f]{36}/", chat)
        files = [file for file in machine.data_dir.iterdir() if file.suffix != ".lock"]
        assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}

    with machine.serve("--demo") as server:
        assert (printed(server, "Password"), printed(server, "API key")) == login
        assert printed(server, "Chat") == server.url + chat
        assert len(follow_the_tour(server)) == 6
        see_the_runs_in_the_admin(server)


def test_a_shop_from_before_gets_one_chat_which_stays_as_its_operators_leave_it(organization):
    SpecialistFactory(organization=organization, slug="shop")
    chat = web_chat(organization)
    assert (chat.kind, chat.enabled) == ("web", True)
    chat.enabled = False
    chat.save()
    assert (web_chat(organization), web_chat(organization).enabled) == (chat, False)


@pytest.fixture
def kept(settings, tmp_path):
    settings.SKILLENGINE_DATA_DIR = tmp_path
    return tmp_path / "demo.json"


def test_a_revoked_key_is_replaced(organization, kept):
    first = working_credentials(organization)
    ApiKey.objects.of(organization.id).update(revoked_at=timezone.now())
    second = working_credentials(organization)
    live = ApiKey.objects.of(organization.id).get(revoked_at=None)
    assert live.digest == ApiKey.digest_of(second.key)
    assert second.password == first.password


def test_a_changed_password_is_kept_and_another_login_made(organization, kept):
    first = working_credentials(organization)
    user = User.objects.get()
    user.set_password(PASSWORD)
    user.save()
    second = working_credentials(organization)
    assert can_log_in(first.username, PASSWORD)
    assert can_log_in(second.username, second.password)
    assert second.key == first.key


def test_someone_elses_account_is_left_alone(organization, kept):
    namesake = UserFactory(username="demo")
    assert working_credentials(organization).username == "demo-2"
    assert not namesake.memberships.exists()


@pytest.mark.parametrize("damage", ["", "{", "[]", '{"other": 1}'])
def test_a_damaged_file_is_replaced(organization, kept, damage):
    kept.write_text(damage)
    credentials = working_credentials(organization)
    assert can_log_in(credentials.username, credentials.password)
    assert working_credentials(organization) == credentials
