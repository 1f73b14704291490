import pytest
from django.test import Client

ACME = "/admin/orgs/acme/"
SUPPORT = f"{ACME}specialists/support/"


def logged_in(membership):
    client = Client()
    client.force_login(membership.user, "django.contrib.auth.backends.ModelBackend")
    return client


@pytest.fixture
def operator(owner):
    """A browser in which acme's owner is logged in."""
    return logged_in(owner)
