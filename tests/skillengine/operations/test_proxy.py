"""A server with SKILLENGINE_BEHIND_TLS_PROXY, sent what a proxy would send."""

import subprocess

import httpx
import pytest

from skillengine.proxy import client_address
from tests.factories import PASSWORD
from tests.server import MANAGE, clean_environment, serve

NAME = "skills.example.com"
VARIABLES = {
    "SKILLENGINE_BEHIND_TLS_PROXY": "true",
    "SKILLENGINE_ALLOWED_HOSTS": f"{NAME},127.0.0.1",
    "SKILLENGINE_METRICS_TOKEN": "token",
}


def test_the_deployment_check_is_clean(tmp_path):
    check = subprocess.run(
        [*MANAGE, "check", "--deploy", "--fail-level", "WARNING"],
        env=clean_environment(SKILLENGINE_DATA_DIR=tmp_path, **VARIABLES),
        capture_output=True,
        text=True,
    )
    assert check.stdout == "System check identified no issues (1 silenced).\n", check.stderr


@pytest.mark.django_db(transaction=True)
def test_logins_need_tls_and_probes_do_not(owner, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.PBKDF2PasswordHasher"]
    owner.user.set_password(PASSWORD)
    owner.user.save()
    with serve(environment=VARIABLES) as server, httpx.Client(base_url=server.url) as client:
        for path in ("/healthz", "/readyz", "/metrics"):
            assert client.get(path, headers={"Authorization": "Bearer token"}).status_code == 200
        plain = client.get("/admin/", headers={"Host": NAME})
        assert plain.headers["Location"] == f"https://{NAME}/admin/"

        proxied = {"Host": NAME, "X-Forwarded-Proto": "https"}
        page = client.get("/admin/login/", headers=proxied)
        assert "Strict-Transport-Security" in page.headers
        token = page.cookies["csrftoken"]

        def log_in(password, forwarded_for, origin=f"https://{NAME}"):
            form = {"username": "owner", "password": password, "csrfmiddlewaretoken": token}
            headers = {"Origin": origin, "X-Forwarded-For": forwarded_for}
            headers |= {**proxied, "Cookie": f"csrftoken={token}"}
            return client.post("/admin/login/", data=form, headers=headers, timeout=30)

        assert log_in(PASSWORD, "192.0.2.1", origin="https://other.example").status_code == 403
        for attempt in range(5):
            log_in("wrong", f"198.51.100.{attempt}, 192.0.2.1")
        assert log_in(PASSWORD, "192.0.2.1").status_code == 429
        welcome = log_in(PASSWORD, "192.0.2.2")
        assert welcome.status_code == 302
        assert all("Secure" in cookie for cookie in welcome.headers.get_list("Set-Cookie"))


@pytest.mark.parametrize(
    ("header", "address"),
    [("192.0.2.1,2001:db8::1", "2001:db8::1"), ("", "127.0.0.1"), ("unknown", "127.0.0.1")],
)
def test_the_clients_address_is_always_an_address(rf, header, address):
    assert client_address(rf.get("/", headers={"X-Forwarded-For": header})) == address
