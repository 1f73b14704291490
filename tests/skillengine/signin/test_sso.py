"""Against a real provider, and against a mock for the answers that a real one does not give."""

import time
from urllib.parse import parse_qsl, urlsplit

import httpx
import jwt
import pytest
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.models import User
from django.test import Client

from skillengine.signin.oidc import discover
from skills.actions.invitations import invite
from skills.models import AuditEntry, Membership, Organization
from tests.admin_client import ACME, logged_in
from tests.mock_tool import Answer, MockTool
from tests.oidc_provider import running_provider
from tests.server import free_port
from tests.signing_in import CODE, LOGIN, code_now, give_app, past_password, use_provider

START, CALLBACK = f"{LOGIN}sso/", f"{LOGIN}sso/callback/"
CONNECT, DISCONNECT = "/admin/sign-in/sso/connect/", "/admin/sign-in/sso/disconnect/"


@pytest.fixture(scope="module")
def issuer():
    with running_provider(f"http://testserver{CALLBACK}") as issuer:
        yield issuer


@pytest.fixture
def provider(db, settings, issuer):
    use_provider(settings, issuer)


def way_back(client, name, start=START, **form):
    """Signs in at the provider, which gives the address to come back to."""
    answers = [{"prompt": "login", "login": name}, {"prompt": "consent"}]
    address = client.post(start, form).context["address"]
    with httpx.Client(verify=False) as browser:  # plain HTTP; certificates are slow to load
        while not address.startswith("http://testserver"):
            data = answers.pop(0) if "/interaction/" in address else None
            response = browser.request("POST" if data else "GET", address, data=data)
            address = str(response.next_request.url)
    return address


def sign_on(client, name, start=START, **form):
    return client.get(way_back(client, name, start, **form))


def holding(token):
    client = Client()
    client.get("/admin/links/invitation/", {"token": token})
    return client


def test_no_address_or_name_leads_to_an_account_or_an_invitation(provider, owner):
    User.objects.update(email="owner@example.com")
    invite(owner.actor, "nadia@example.com", "admin")
    for name in ("owner", "nadia", "stranger"):
        refused = sign_on(client := Client(), name)
        assert (refused.status_code, "not connected" in refused.text) == (403, True)
        assert client.get(ACME).url.startswith(LOGIN)
    assert (User.objects.count(), SocialAccount.objects.count()) == (1, 0)


def test_an_invitation_lets_one_person_in_under_a_free_name(provider, owner):
    token = invite(owner.actor, "nadia@example.com", "admin")[1]
    first, second = holding(token), holding(token)
    assert sign_on(first, "OWNER").url == "/admin/"
    assert sign_on(second, "other").status_code == 403
    joined = Membership.across_organizations.get(role="admin").user
    assert (joined.username, joined.email, joined.has_usable_password()) == ("OWNER-2", "", False)
    assert SocialAccount.objects.get().extra_data == {}
    assert first.post(DISCONNECT).url == "/admin/sign-in/"  # it is their only way in
    assert sign_on(Client(), "OWNER", next=f"{ACME}audit/").url == f"{ACME}audit/"

    Organization.objects.update(require_two_step=True)
    assert first.get(ACME).url == "/admin/sign-in/"
    assert first.get("/admin/sign-in/two-step/on/").status_code == 200
    joined.memberships.all().delete()
    assert "not a member" in sign_on(Client(), "OWNER").text


def test_a_member_connects_and_still_needs_their_code(provider, owner, teammate):
    assert logged_in(owner).post(CONNECT).url.startswith(f"{LOGIN}again/")
    assert sign_on(past_password(owner.user), "ow", CONNECT).url == "/admin/sign-in/"
    assert sign_on(past_password(teammate.user), "ow", CONNECT).status_code == 409
    give_app(owner.user)
    client = past_password(teammate.user)
    assert sign_on(client, "ow", next="https://other.example/").url == CODE
    assert client.get(ACME).url.startswith(LOGIN)
    assert client.post(CODE, {"code": code_now()}).url == "/admin/"
    client.post(DISCONNECT)
    assert sign_on(Client(), "ow").status_code == 403
    actions = AuditEntry.across_organizations.order_by("created_at").values_list("action")
    assert list(actions) == [("member.connect_sso",), ("member.disconnect_sso",)]


def test_the_way_back_works_once_and_in_its_own_browser(provider, owner):
    address = way_back(client := past_password(owner.user), "ow", CONNECT)
    assert [each.get(address).status_code for each in (Client(), client, client)] == [400, 302, 400]


class MockProvider:
    def __init__(self, mock):
        self.url, self.claims, self.userinfo = mock.url, {}, {"sub": "ow"}
        paths = ("authorization_endpoint", "token_endpoint", "userinfo_endpoint", "jwks_uri")
        self.discovery = {"issuer": mock.url} | {path: f"{mock.url}/{path}" for path in paths}
        self.token_answer = None
        mock.respond = self.respond

    def respond(self, request):
        if request.path == "/token_endpoint":
            claims = {"iss": self.url, "aud": "engine", "sub": "ow", "exp": time.time() + 60}
            token = jwt.encode(claims | {"nonce": self.nonce} | self.claims, None, "none")
            body = {"access_token": "hush", "id_token": token}
            return self.token_answer or Answer(body, headers={"Content-Type": "application/json"})
        return Answer(self.userinfo if request.path == "/userinfo_endpoint" else self.discovery)

    def sign_on(self, client, start=START, **answer):
        leaving = client.post(start)
        if leaving.status_code != 200:
            return leaving
        query = dict(parse_qsl(urlsplit(leaving.context["address"]).query))
        self.nonce = query["nonce"]
        return client.get(CALLBACK, {"state": query["state"], **(answer or {"code": "1"})})


@pytest.fixture
def mocked(db, settings, mock):
    discover.cache_clear()
    use_provider(settings, mock.url)
    return MockProvider(mock)


@pytest.mark.parametrize(
    ("part", "change", "cause"),
    [
        ("claims", {"nonce": "other"}, "wrong nonce"),
        ("claims", {"aud": "other"}, "InvalidAudienceError"),
        ("claims", {"iss": "other"}, "InvalidIssuerError"),
        ("claims", {"exp": 1}, "ExpiredSignatureError"),
        ("userinfo", {"sub": "other"}, "different people"),
        ("discovery", {"issuer": "other"}, "another issuer"),
        ("discovery", {"issuer": None}, "no usable answer"),
        ("discovery", {"authorization_endpoint": "javascript:0"}, "HTTPS"),
        ("discovery", {"token_endpoint": "ftp://127.0.0.1/"}, "no usable answer"),
    ],
)
def test_a_wrong_answer_connects_nobody_and_is_logged(mocked, owner, caplog, part, change, cause):
    getattr(mocked, part).update(change)
    assert mocked.sign_on(past_password(owner.user), CONNECT).status_code == 502
    assert cause in caplog.text
    assert not SocialAccount.objects.exists()


def test_the_clients_secret_goes_to_no_unlisted_private_address(mocked, caplog):
    with MockTool() as other:
        mocked.token_answer = Answer({"error": "hush"}, 307, {"Location": other.url})
        assert mocked.sign_on(Client()).status_code == 502
        assert "id and secret" in caplog.text
        discover.cache_clear()
        mocked.discovery["token_endpoint"] = other.url
        assert mocked.sign_on(Client()).status_code == 502
        assert "SKILLENGINE_TOOL_ALLOW" in caplog.text
    assert (other.requests, "hush" in caplog.text) == ([], False)


def test_a_refusal_at_the_provider_is_put_into_words(mocked):
    assert "cancelled" in mocked.sign_on(Client(), error="access_denied").text
    assert mocked.sign_on(Client(), error="invalid_scope").status_code == 502


def test_another_issuer_has_other_people(mocked, owner, settings):
    mocked.sign_on(past_password(owner.user), CONNECT)
    assert mocked.sign_on(Client()).url == "/admin/"
    with MockTool() as other:
        use_provider(settings, other.url)
        assert MockProvider(other).sign_on(Client()).status_code == 403


def test_passwords_work_while_the_provider_is_down(owner, settings):
    use_provider(settings, f"http://127.0.0.1:{free_port()}")
    assert "Continue with Acme ID" in Client().get(LOGIN).text
    assert Client().post(START).status_code == 502
    assert past_password(owner.user).get(ACME).status_code == 200


def test_without_a_provider_there_is_no_single_sign_on(db):
    assert "Continue with" not in Client().get(LOGIN).text
    assert (Client().post(START).status_code, Client().get(CALLBACK).status_code) == (404, 404)
