from django.conf import settings

from skillengine.example_shop.loader import add_shop
from skills.models import Specialist
from tests.api_client import Api
from tests.snapshots import made_once


def open_shop():
    """The example shop's API, fitted with the model that is in use."""
    made_once(("example shop", settings.SKILLENGINE_MODEL), add_shop)
    return Api(Specialist.across_organizations.get())
