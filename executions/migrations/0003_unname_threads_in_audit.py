from typing import Any

from django.db import migrations


def unname_threads(apps: Any, schema_editor: Any) -> None:
    """The audit log outlives an erased thread, so it may not hold the thread's name."""
    entries = apps.get_model("skills", "AuditEntry").across_organizations
    for entry in entries.filter(action="run.abandon"):
        entry.details.pop("thread", None)
        entry.save(update_fields=["details"])


class Migration(migrations.Migration):
    dependencies = [("executions", "0002_erasure")]

    operations = [migrations.RunPython(unname_threads, migrations.RunPython.noop)]
