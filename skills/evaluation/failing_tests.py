"""Whether an upgrade is why a saved test fails on what is live.

The earlier release cannot be run, so this is deduced. A publish that breaks a passing test is
refused, and every other change to what is live is in the audit log. A test that is older than
the upgrade, with no such change after it, has therefore not been broken by anyone here.
"""

from collections.abc import Collection
from datetime import datetime
from typing import Literal
from uuid import UUID

from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Max, Q

from skills.models import AuditEntry, SavedTest, Specialist

# "upgrade_or_change": it is older than the upgrade, but other changes may explain it too.
Cause = Literal["upgrade", "upgrade_or_change", "other"]

_TEST_WRITES = ("test.create", "test.update", "test.accept")
_UNGUARDED = (
    *("skill.roll_back", "skill.unpublish", "skill.enable", "skill.disable", "skill.archive"),
    *("specialist.update", "test.override"),
)


def causes_of(specialist: Specialist, failing: Collection[SavedTest]) -> dict[UUID, Cause]:
    if not failing:
        return {}
    entries = AuditEntry.objects.of(specialist.organization_id)
    writes = entries.filter(subject_id__in=[test.id for test in failing], action__in=_TEST_WRITES)
    written = dict(writes.values_list("subject_id").annotate(Max("created_at")))
    ours = Q(subject_id=specialist.pk) | Q(subject_id__in=specialist.skills.values("pk"))
    of_tools = Q(action="tool.update", subject__in=specialist.tool_names)
    changes = entries.filter(ours & Q(action__in=_UNGUARDED) | of_tools)
    changed = changes.aggregate(last=Max("created_at"))["last"]
    upgraded = _last_upgrade()

    def cause(written: datetime) -> Cause:
        if upgraded is None or written > upgraded:
            return "other"
        return "upgrade_or_change" if changed and changed > written else "upgrade"

    return {test.id: cause(written.get(test.id, test.created_at)) for test in failing}


def _last_upgrade() -> datetime | None:
    """Or the installation, which no test is older than."""
    ours = MigrationRecorder.Migration.objects.filter(app__in=("skills", "executions"))
    last: datetime | None = ours.aggregate(last=Max("applied"))["last"]
    return last
