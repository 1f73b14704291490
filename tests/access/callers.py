"""Everyone who may knock at `acme`, each as a test client."""

from django.test import Client
from django.utils import timezone

from skills.models import Membership, Organization, Specialist
from tests.admin_client import logged_in
from tests.api_client import make_key
from tests.factories import MembershipFactory, SpecialistFactory
from tests.signing_in import give_app, past_both_steps, past_password


def acme():
    return Organization.objects.get(slug="acme")


def member(role):
    """Also an owner elsewhere, which must count for nothing here."""
    membership = MembershipFactory(organization=acme(), role=role, user__username=role)
    MembershipFactory(user=membership.user, role="owner")
    return membership


def with_key(role, organization=None, **fields):
    key = make_key(organization or acme(), role, **fields)
    return Client(headers={"Authorization": f"Bearer {key}"})


def limited_to(slug):
    return with_key("admin", specialist=Specialist.objects.of(acme().id).get(slug=slug))


def insider(name):
    """Such as "owner" or "admin key"."""
    role, _, is_key = name.partition(" ")
    return with_key(role) if is_key else logged_in(member(role))


def _rival():
    """Its specialist has the same slug as acme's."""
    return SpecialistFactory(organization__slug="rival", slug="support").organization


def rival_superuser():
    powers = {"user__is_staff": True, "user__is_superuser": True}
    return logged_in(MembershipFactory(organization=_rival(), role="owner", **powers))


def rival_key():
    return with_key("admin", _rival())


def removed_owner():
    client = logged_in(membership := member("owner"))
    Membership.across_organizations.filter(pk=membership.pk).delete()
    return client


def require_two_steps():
    Organization.objects.filter(slug="acme").update(require_two_step=True)


def owner_past_both_steps():
    require_two_steps()
    give_app(user := member("owner").user)
    return past_both_steps(user)


def owner_yet_to_set_up():
    require_two_steps()
    return past_password(member("owner").user)


def owner_yet_to_give_the_code():
    give_app(user := member("owner").user)
    return past_password(user)


def owner_logged_in_before_the_app():
    client = logged_in(membership := member("owner"))
    give_app(membership.user)
    return client


def revoked_key():
    return with_key("admin", revoked_at=timezone.now())


def expired_key():
    return with_key("admin", expires_at=timezone.now().replace(year=2020, day=1))


def signed_out():
    return Client()
