"""The cast that tests share: the organization `acme`, its people, and an outsider."""

import gc
from importlib import import_module

import pytest
from django.db import connection
from django.db.models.signals import post_migrate
from hypothesis import settings
from hypothesis.internal.conjecture import providers

from tests import embedding_models
from tests.admin_client import logged_in
from tests.api_client import Api
from tests.factories import MembershipFactory, OrganizationFactory, SpecialistFactory
from tests.mock_model import MockModel
from tests.mock_tool import MockTool

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Hypothesis also draws from the constants of whatever has been imported so far, and has no setting
# against that. A test's examples would then depend on which tests ran before it.
providers._get_local_constants = lambda: providers._local_constants  # which stays empty
gc.set_threshold(50_000)  # trades memory for fewer collections

# The product has roles of its own. Django would store its permissions again after each flush.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")


def pytest_itemcollected(item):
    """No test is missed, since pytest-django denies the database to those that do not ask."""
    fixtures = {"db", "transactional_db", "vendor"}
    if item.get_closest_marker("django_db") or fixtures.intersection(item.fixturenames):
        item.add_marker("database")


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: not item.get_closest_marker("slow"))


def pytest_collection_finish():
    import_module("skillengine.urls")  # now, or a module might keep a limit that a test has patched
    gc.freeze()  # or each full collection walks every module and every test


@pytest.fixture
def vendor():
    """The kind of database under test, for a test that makes a database of its own."""
    return connection.vendor


@pytest.fixture
def mock(settings):
    """A server for tools to call, which the engine is allowed to reach."""
    with MockTool() as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
        yield mock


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
def operator(owner):
    """A browser in which acme's owner is logged in."""
    return logged_in(owner)


@pytest.fixture
def tool(api, settings):
    """The tool `lookup`: a loopback mock, allowed and bound."""
    with MockTool({"status": "shipped"}) as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [mock.address]
        api.add_tool("lookup", url=f"{mock.url}/orders")
        yield mock


@pytest.fixture
def language_model(specialist, settings):
    """A provider's mock, allowed, with which the specialist answers. Name it after `tool`."""
    with MockModel() as mock:
        settings.SKILLENGINE_TOOL_ALLOW = [*settings.SKILLENGINE_TOOL_ALLOW, mock.address]
        mock.connect(specialist)
        yield mock


@pytest.fixture(scope="session")
def data_dir_with_models(tmp_path_factory):
    """One for all tests, since the product loads a model once for each folder."""
    return tmp_path_factory.mktemp("data")


@pytest.fixture
def use_model(settings, data_dir_with_models):
    """`use_model("english")` makes that the product's model, ready to run."""

    def use(name):
        settings.SKILLENGINE_DATA_DIR, settings.SKILLENGINE_MODEL = data_dir_with_models, name
        if name != "none":
            embedding_models.install(name, data_dir_with_models)

    return use


@pytest.fixture(params=["none", "english"])
def model(request, use_model):
    """Runs the test with no model, and with the English one."""
    use_model(request.param)
    return request.param
