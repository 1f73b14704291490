"""A browser without scripts, logged in to the admin."""

from django.test import Client

ACME = "/admin/orgs/acme/"
SUPPORT = f"{ACME}specialists/support/"


def logged_in(membership):
    client = Client()
    client.force_login(membership.user, "django.contrib.auth.backends.ModelBackend")
    return client
