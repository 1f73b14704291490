"""The cast that tests share: the organization `acme`, its people, and an outsider."""

import pytest
from hypothesis import settings

from tests.api_client import Api
from tests.factories import MembershipFactory, OrganizationFactory, SpecialistFactory

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def organization(db):
    return OrganizationFactory(slug="acme")


@pytest.fixture
def specialist(organization):
    return SpecialistFactory(organization=organization, slug="support")


@pytest.fixture
def owner(organization):
    return MembershipFactory(organization=organization, role="owner", user__username="owner")


@pytest.fixture
def teammate(organization):
    return MembershipFactory(organization=organization, role="member", user__username="teammate")


@pytest.fixture
def outsider(db):
    return MembershipFactory(organization__slug="rival", role="owner", user__username="outsider")


@pytest.fixture
def api(specialist):
    return Api(specialist)
