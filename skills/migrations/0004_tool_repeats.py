from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("skills", "0003_drop_older_fits")]

    operations = [
        migrations.AddField("tool", "idempotent", models.BooleanField(default=False)),
        migrations.AddField("tool", "read_only", models.BooleanField(default=False)),
        migrations.RunSQL(
            "UPDATE skills_tool SET read_only = TRUE WHERE method = 'GET' AND url <> ''",
            migrations.RunSQL.noop,
        ),
    ]
