"""The cast that tests share: the organization `acme`, its people, and an outsider."""

import pytest
from hypothesis import settings

from tests import embedding_models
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


@pytest.fixture
def use_model(settings, tmp_path):
    """`use_model("english")` makes that the product's model, ready to run."""

    def use(name):
        settings.SKILLENGINE_DATA_DIR, settings.SKILLENGINE_MODEL = tmp_path, name
        if name != "none":
            embedding_models.install(name, tmp_path)

    return use


@pytest.fixture(params=["none", "english"])
def model(request, use_model):
    """Runs the test with no model, and with the English one."""
    use_model(request.param)
    return request.param
