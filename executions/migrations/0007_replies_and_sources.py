from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("executions", "0006_stack_of_runs"),
    ]

    operations = [
        migrations.AddField(
            model_name="turn",
            name="source_ids",
            field=models.TextField(blank=True, db_default=""),
        ),
        migrations.AlterField(
            model_name="turn",
            name="action",
            field=models.CharField(
                choices=[
                    ("ask", "Ask"),
                    ("end", "End"),
                    ("transfer", "Transfer"),
                    ("generate", "Generate"),
                    ("reply", "Reply"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="turn",
            name="routing",
            field=models.CharField(
                blank=True,
                choices=[
                    ("matched", "Matched"),
                    ("missed", "Missed"),
                    ("asked", "Asked"),
                    ("article", "Article"),
                ],
                max_length=8,
            ),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                condition=models.Q(("source_ids", ""), _negated=True),
                fields=["specialist", "-created_at"],
                name="turns_with_sources",
            ),
        ),
    ]
