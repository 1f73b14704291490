"""What publishing with evidence keeps about skills."""

from django.db import models

from skills.models.fields import JSONTextField
from skills.models.skill import Skill, Version
from skills.models.specialist import Specialist
from skills.models.tenancy import TenantModel
from skills.services import limits
from skills.services.validation.digests import digest


class SavedTest(TenantModel):
    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="tests")
    name = models.CharField(max_length=limits.NAME_CHARS)
    script = JSONTextField()  # everything else of the test, as its author wrote it
    is_imported = models.BooleanField(default=False)  # and unedited since: an import may replace it
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    @property
    def fingerprint(self) -> str:
        return digest([self.name, self.script])


class LivePeriod(TenantModel):
    """The generations of its specialist in which a version was what customers got."""

    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="live_periods")
    skill = models.ForeignKey(Skill, models.CASCADE, related_name="live_periods")
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    slug = models.CharField(max_length=limits.SLUG_CHARS)  # a restored skill may get another
    since = models.BigIntegerField()
    until = models.BigIntegerField(null=True, blank=True)  # the first in which it was not
