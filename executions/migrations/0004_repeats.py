from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("executions", "0003_unname_threads_in_audit")]

    operations = [
        migrations.CreateModel(
            name="SentCall",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("fingerprint", models.CharField(max_length=16, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.AddField(
            model_name="turn",
            name="details_checksum",
            field=models.CharField(blank=True, db_default="", max_length=16),
        ),
    ]
