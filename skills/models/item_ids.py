from django.db import models

from skills.models.fields import JSONTextField
from skills.models.skill import Skill
from skills.models.tenancy import TenantModel


class ItemIds(TenantModel):
    """What the editor calls a draft's list items, so that two editors agree on which is which.

    They are kept beside the draft, whose format is public, and describe one revision of it.
    """

    skill = models.OneToOneField(Skill, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField()
    ids = JSONTextField()  # in the order in which the items are written
