import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from allauth.mfa.models import Authenticator
from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from skillengine.gate import callers
from skillengine.management.secret_key import check_secret_key
from skills.actions.recovery import rescue
from skills.admin.audit import SENTENCES
from skills.models import AuditEntry, Organization
from tests.admin_client import ACME, logged_in
from tests.factories import PASSWORD, MembershipFactory
from tests.signing_in import CODE, LOGIN, code_now, give_app, past_both_steps, past_password

OVERVIEW, RULES = "/admin/sign-in/", f"{ACME}sign-in/"
ON, OFF = f"{OVERVIEW}two-step/on/", f"{OVERVIEW}two-step/off/"
CODES, NEW_CODES = f"{OVERVIEW}recovery-codes/", f"{OVERVIEW}recovery-codes/new/"
API = "/api/v1/orgs/acme/specialists/"


def access(client):
    """Where a page leads, and the API's status."""
    return client.get(ACME).get("Location", ACME).partition("?")[0], client.get(API).status_code


IN, OUT, TO_SET_UP = (ACME, 200), (LOGIN, 401), (OVERVIEW, 403)


def set_up(client):
    secret = client.get(ON).context["form"].secret
    codes = client.post(ON, {"code": code_now(secret)}, follow=True).context["unused_codes"]
    return secret, codes


def audited():
    actions = AuditEntry.across_organizations.order_by("created_at")
    actions = list(actions.values_list("action", flat=True))
    assert set(actions) <= set(SENTENCES)
    return actions


def test_the_password_alone_opens_nothing_and_the_code_leads_on(owner):
    give_app(owner.user)
    client = Client()
    form = {"username": "owner", "password": PASSWORD, "next": f"{ACME}audit/"}
    assert client.post(LOGIN, form).url == CODE
    assert access(client) == OUT
    for address in (OVERVIEW, ON, OFF, CODES, NEW_CODES, "/admin/password_change/"):
        assert client.get(address).url.startswith(LOGIN)
        assert client.post(address).url.startswith(LOGIN)
    assert client.get(LOGIN).status_code == 200  # which tells open pages that they are logged out
    half = client.session.session_key
    assert client.post(CODE, {"code": code_now()}).url == f"{ACME}audit/"
    assert access(client) == IN
    assert client.session.session_key != half


def test_a_code_is_no_use_without_a_recent_password(owner, settings):
    give_app(owner.user)
    assert Client().post(CODE, {"code": code_now()}).url == LOGIN
    client = past_password(owner.user)
    settings.ACCOUNT_LOGIN_TIMEOUT = 0
    assert client.post(CODE, {"code": code_now()}).url == LOGIN


def test_a_password_reset_skips_no_code_and_voids_a_half_login(owner):
    give_app(owner.user)
    half, client, new = past_password(owner.user), Client(), "a quite different one"
    token = rescue(owner.user, without_second_step=False)
    page = client.get("/admin/links/reset/", {"token": token}, follow=True)
    form = dict.fromkeys(page.context["form"].fields, new) | {"link": page.context["view"].link.pk}
    assert client.post("/admin/reset/", form).status_code < 400
    assert access(client) == OUT
    assert client.post(LOGIN, {"username": "owner", "password": new}).url == CODE
    assert half.post(CODE, {"code": code_now()}).url == LOGIN


def test_one_login_does_not_stand_in_for_anothers_code(owner, outsider):
    give_app(owner.user)
    give_app(outsider.user)
    client = past_both_steps(outsider.user)
    assert client.post(LOGIN, {"username": "owner", "password": PASSWORD}).url == CODE
    assert access(client) == OUT


@pytest.mark.parametrize("form", [{}, {"code": ""}, {"code": "é\0<b>"}, {"code": "1" * 9000}])
def test_an_odd_code_is_only_refused(owner, form):
    give_app(owner.user)
    assert past_password(owner.user).post(CODE, form).context["form"].errors


def test_a_code_works_once_however_it_is_spelt(owner):
    recovery = give_app(owner.user)[0]
    arabic = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")
    for code in (code_now(), recovery):
        past_both_steps(owner.user, f"{code[:3]} {code[3:]}")
        for again in (code, code.translate(arabic)):
            assert "already used" in past_password(owner.user).post(CODE, {"code": again}).text
    assert audited() == ["member.use_recovery_code"]


def test_five_wrong_codes_pause_codes_from_any_address_and_login(owner, teammate):
    give_app(owner.user)
    give_app(teammate.user)

    def attempt(number, code):
        client = past_password(owner.user, REMOTE_ADDR=f"192.0.2.{number}")
        return client.post(CODE, {"code": code}).status_code

    assert [attempt(number, "1234567") for number in range(6)] == [200] * 5 + [429]
    assert attempt(7, code_now()) == 429
    assert audited() == ["member.lock_out_codes"]
    assert "1234567" not in str(AccessAttempt.objects.values())
    past_both_steps(teammate.user)
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert attempt(8, code_now()) == 302


def test_a_right_fifth_code_is_no_lockout(owner):
    give_app(owner.user)
    client = past_password(owner.user)
    for code in ["1234567"] * 4 + [code_now()]:
        client.post(CODE, {"code": code})
    assert (access(client), audited()) == (IN, [])


def test_turning_it_on_ends_other_logins_and_copies_of_this_one(owner):
    client, other, copy = past_password(owner.user), past_password(owner.user), Client()
    copy.cookies["sessionid"] = client.session.session_key
    assert "wrong" in client.post(ON, {"code": "1234567"}).text
    shown = client.get(ON).context["form"].secret
    secret, codes = set_up(client)
    assert (secret, len(codes)) == (shown, 10)  # a reload keeps what was scanned
    assert [access(each) for each in (client, other, copy)] == [IN, OUT, OUT]
    assert codes[0] not in client.get(CODES).text
    assert client.get(ON).url == OVERVIEW
    assert access(past_both_steps(owner.user, code_now(secret, seconds_ahead=30))) == IN


def test_new_codes_end_the_old_and_turning_off_ends_all(owner):
    old = set_up(client := past_password(owner.user))[1]
    new = client.post(NEW_CODES, follow=True).context["unused_codes"]
    assert past_password(owner.user).post(CODE, {"code": old[0]}).status_code == 200
    past_both_steps(owner.user, new[0])
    assert "9 unused recovery codes" in client.get(OVERVIEW).text
    assert [client.post(OFF).url, client.post(OFF).url] == [OVERVIEW] * 2
    assert not Authenticator.objects.exists()
    assert access(past_password(owner.user)) == IN
    assert [action.removeprefix("member.") for action in audited()] == [
        "turn_on_two_step",
        "renew_recovery_codes",
        "use_recovery_code",
        "turn_off_two_step",
    ]


def test_an_older_login_must_be_repeated_to_change_the_second_step(owner, teammate):
    assert logged_in(teammate).get(ON).url.startswith(f"{LOGIN}again/")
    recovery = give_app(owner.user)[0]
    session = (client := past_both_steps(owner.user)).session
    session["logged_in_at"] = time.time() - 601
    session.save()
    assert client.get(CODES).url.startswith(f"{LOGIN}again/")
    assert client.post(NEW_CODES).url.startswith(f"{LOGIN}again/")
    client.post(client.post(OFF).url, {"username": "owner", "password": PASSWORD})
    assert client.post(CODE, {"code": recovery}).url == OFF
    assert Authenticator.objects.count() == 2


def test_requiring_it_stops_open_logins_but_no_key_or_other_organization(
    api, owner, teammate, outsider
):
    MembershipFactory(organization=outsider.organization, user=teammate.user)
    client, required = past_password(teammate.user), {"two_step": "required"}
    assert client.post(RULES, required).status_code == 403
    assert "for yourself" in logged_in(owner).post(RULES, required).text
    give_app(owner.user)
    operator = past_both_steps(owner.user)
    assert operator.post(RULES).status_code == 400
    for _ in range(2):
        assert "1 member has not" in operator.post(RULES, required, follow=True).text

    assert [access(each) for each in (client, past_password(teammate.user))] == [TO_SET_UP] * 2
    for refused in (client.get(API), client.get(ACME, headers={"HX-Request": "true"})):
        assert refused.json()["code"] == "two_step_required"
    assert client.get("/admin/orgs/rival/").status_code == 200
    assert "requires two-step" in client.get(OVERVIEW).text
    api.ok("get", "skills/")

    set_up(client)
    assert access(client) == IN
    client.post(OFF)
    assert access(client) == TO_SET_UP
    operator.post(RULES, {"two_step": "optional"})
    assert access(client) == IN
    assert not Organization.objects.filter(require_two_step=True).exists()
    assert [action for action in audited() if action.startswith("organization")] == [
        "organization.require_two_step",
        "organization.waive_two_step",
    ]


def test_secrets_are_encrypted_and_follow_a_new_secret_key(owner, settings):
    settings.SECRET_KEY = "old"
    check_secret_key()
    client = past_password(owner.user)
    shown = client.get(ON).context["form"].secret
    assert shown not in str([each.get_decoded() for each in Session.objects.all()])
    secret, codes = set_up(client)
    assert secret not in str(list(Authenticator.objects.values()))

    settings.SECRET_KEY, settings.SECRET_KEY_FALLBACKS = "new", ["old"]
    check_secret_key()
    settings.SECRET_KEY_FALLBACKS = []
    for code in (code_now(secret, seconds_ahead=30), codes[0]):
        assert access(past_both_steps(owner.user, code)) == IN


def test_a_login_without_its_second_step_holds_no_place_for_an_upload(transactional_db, owner):
    cookie = f"sessionid={past_password(owner.user).session.session_key}"
    upload = {"PATH_INFO": "/admin/orgs/acme/specialists/support/exchange/", "HTTP_COOKIE": cookie}
    with ThreadPoolExecutor(1) as thread:  # the gate swaps its thread's connection
        thread.submit(callers.require_insider, upload).result()
        give_app(owner.user)
        with pytest.raises(callers.Unauthenticated):
            thread.submit(callers.require_insider, upload).result()
