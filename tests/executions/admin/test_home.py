from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from executions.models import Turn
from skills.admin.new_skill import starters
from skills.models import Skill, Specialist
from skills.services.definition import Definition
from skills.services.validation.parsing import parse
from tests.admin_client import ACME, SUPPORT
from tests.api_client import Api
from tests.definitions import ask, flow, guidance
from tests.executions.outcomes.helpers import count
from tests.factories import PASSWORD, SpecialistFactory, UserFactory


def log_in(username, password=PASSWORD):
    return Client().post("/admin/login/", {"username": username, "password": password}, follow=True)


def test_a_member_logs_in_without_being_staff_and_lands_at_home(teammate):
    response = log_in("teammate")
    assert response.redirect_chain[-1] == (ACME, 302)
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


def test_a_superuser_without_a_membership_does_not_get_in(db):
    user = UserFactory(is_superuser=True, is_staff=True)
    assert "not a member" in log_in(user.username).text


def test_five_wrong_passwords_pause_that_login_and_no_other(owner, teammate):
    assert [log_in("owner", "wrong").status_code for _ in range(5)] == [200] * 4 + [429]
    assert log_in("owner").status_code == 429
    assert log_in("teammate").redirect_chain


@pytest.mark.parametrize("username", ["a\0b", "x" * 5000])
def test_an_odd_username_is_only_refused(db, username):
    assert log_in(username).context["form"].errors


def test_recent_use_counts_the_last_seven_days(api, operator):
    api.publish("refunds", guidance("refund"))
    api.publish("f", flow("go", ask("a")))
    api.say("refund")
    Turn.across_organizations.update(created_at=timezone.now() - timedelta(days=8))
    for text in ("refund", "what?", "what?", "go", "x", "go", "talk to a human"):
        api.say(text)
    count()
    assert sorted(operator.get(f"{SUPPORT}recent-use/").json().values()) == [1, 4]


def test_home_costs_the_same_queries_for_any_number_of_specialists(api, operator, organization):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            operator.get(ACME)
        return len(captured)

    few = queries()
    for specialist in SpecialistFactory.create_batch(3, organization=organization):
        Api(specialist).say("hello")
    assert queries() == few


def test_an_empty_organization_is_led_to_its_first_specialist_and_skill(operator):
    assert "Make a specialist" in operator.get(ACME).text
    typed = {"name": "الدعم", "default_language": "ar", "region": "AE", "time_zone": "Asia/Dubai"}
    made = operator.post(f"{ACME}new-specialist/", typed)
    assert made.url == f"{ACME}specialists/specialist/new-skill/"
    settings = Specialist.across_organizations.get().settings
    assert (settings.default_language, settings.region) == ("ar", "AE")
    assert settings.time_zone == "Asia/Dubai"


def test_a_place_that_is_not_chosen_is_not_guessed(operator):
    operator.cookies["time_zone"] = "Asia/Dubai"
    operator.post(f"{ACME}new-specialist/", {"name": "Sales", "default_language": "en"})
    settings = Specialist.across_organizations.get().settings
    assert (settings.region, settings.time_zone) == (None, None)


def test_a_bad_short_name_is_explained_beside_its_field(operator, specialist):
    response = operator.post(f"{SUPPORT}new-skill/", {"name": "A", "kind": "flow", "slug": "A b"})
    assert "lower-case" in response.context["form"].errors["slug"][0]


@pytest.mark.parametrize("starter", starters())
def test_a_starter_publishes_as_it_is(api, operator, starter):
    operator.post(f"{SUPPORT}new-skill/", {"starter": starter})
    assert api.ok("post", f"skills/{starter}/publish/")["warnings"] == []


@pytest.mark.parametrize("starter", starters())
def test_a_starter_means_the_same_in_an_arabic_specialist(api, operator, starter):
    api.configure(default_language="ar")
    operator.post(f"{SUPPORT}new-skill/", {"starter": starter})
    copied = parse(Definition, Skill.across_organizations.get().draft, default_language="ar")
    assert copied == parse(Definition, starters()[starter], default_language="en")
