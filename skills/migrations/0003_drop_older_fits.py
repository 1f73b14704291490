from django.db import migrations


class Migration(migrations.Migration):
    """Fits are laid out anew. `prepare_model`, which every start runs, makes them again."""

    dependencies = [
        ("skills", "0002_key_rate_limit"),
    ]

    operations = [
        migrations.RunSQL("DELETE FROM skills_storedfit", migrations.RunSQL.noop),
    ]
