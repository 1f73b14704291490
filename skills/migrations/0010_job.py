import django.db.models.deletion
from django.db import migrations, models

import skills.models.fields


class Migration(migrations.Migration):
    dependencies = [
        ("skills", "0009_submission"),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("kind", models.CharField(max_length=64)),
                ("arguments", skills.models.fields.JSONTextField(default=dict)),
                ("key", models.CharField(blank=True, max_length=255)),
                ("is_scheduled", models.BooleanField(default=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("given_up", "Given Up"),
                        ],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("due_at", models.DateTimeField()),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("error", models.CharField(blank=True, max_length=255)),
                ("failed_at", models.DateTimeField(null=True)),
                (
                    "specialist",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="jobs",
                        to="skills.specialist",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["due_at"], name="skills_job_due_at_744929_idx"),
                    models.Index(fields=["key", "id"], name="skills_job_key_a2e8c5_idx"),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("is_scheduled", True)),
                        fields=("kind",),
                        name="one_round_per_kind",
                    )
                ],
            },
        ),
    ]
