from typing import Any

from django.db import migrations


def name_makers(apps: Any, schema_editor: Any) -> None:
    """The audit log knows who made each key."""
    keys = apps.get_model("skills", "ApiKey").across_organizations
    log = apps.get_model("skills", "AuditEntry").across_organizations
    made = log.filter(action="key.create").exclude(actor="command line")
    for key_id, maker in made.values_list("subject_id", "actor"):
        keys.filter(pk=key_id).update(made_by=maker)


class Migration(migrations.Migration):
    dependencies = [("skills", "0018_reviews_and_key_limits")]

    operations = [migrations.RunPython(name_makers, migrations.RunPython.noop)]
