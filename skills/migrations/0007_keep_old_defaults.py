from typing import Any

from django.db import migrations

OLD_DEFAULTS = {"prompt_assembler_enabled": False, "region": "US", "time_zone": "UTC"}


def write_out_old_defaults(apps: Any, schema_editor: Any) -> None:
    for specialist in apps.get_model("skills", "Specialist")._base_manager.all():
        if isinstance(specialist.stored_settings, dict):
            specialist.stored_settings = OLD_DEFAULTS | specialist.stored_settings
            specialist.save(update_fields=["stored_settings"])


class Migration(migrations.Migration):
    """Only chosen settings are stored, so a specialist would otherwise follow the new defaults."""

    dependencies = [
        ("skills", "0006_item_ids"),
    ]

    operations = [
        migrations.RunPython(write_out_old_defaults, migrations.RunPython.noop),
    ]
