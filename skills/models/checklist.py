from django.db import models

from skills.models.specialist import Specialist
from skills.models.tenancy import TenantModel


class Checklist(TenantModel):
    """A new specialist has one until its first steps are done, or someone dismisses them."""

    specialist = models.OneToOneField(Specialist, models.CASCADE, related_name="+")
    has_tried = models.BooleanField(default=False)  # the test chat, which leaves no other trace
