from django.db import migrations, models

KEEP_LEFT_RUNS = """
    INSERT INTO executions_turn_other_executions (turn_id, execution_id)
    SELECT id, left_execution_id FROM executions_turn WHERE left_execution_id IS NOT NULL
"""


class Migration(migrations.Migration):
    dependencies = [
        ("executions", "0005_dismissals_respelt"),
    ]

    operations = [
        migrations.RemoveIndex(
            model_name="execution",
            name="runs_in_progress",
        ),
        migrations.RemoveIndex(
            model_name="turn",
            name="turns_that_left_a_run",
        ),
        migrations.AddField(
            model_name="execution",
            name="position",
            field=models.PositiveSmallIntegerField(db_default=0),
        ),
        migrations.AddField(
            model_name="turn",
            name="other_executions",
            field=models.ManyToManyField(blank=True, related_name="+", to="executions.execution"),
        ),
        migrations.RunSQL(KEEP_LEFT_RUNS, migrations.RunSQL.noop),
        migrations.RemoveField(
            model_name="turn",
            name="left_execution",
        ),
        migrations.AlterField(
            model_name="execution",
            name="status",
            field=models.CharField(
                choices=[
                    ("in_progress", "In Progress"),
                    ("paused", "Paused"),
                    ("completed", "Completed"),
                    ("abandoned", "Abandoned"),
                    ("failed", "Failed"),
                ],
                max_length=16,
            ),
        ),
        migrations.AlterField(
            model_name="turn",
            name="routing",
            field=models.CharField(
                blank=True,
                choices=[("matched", "Matched"), ("missed", "Missed"), ("asked", "Asked")],
                max_length=8,
            ),
        ),
        migrations.AddIndex(
            model_name="execution",
            index=models.Index(
                condition=models.Q(("completed_at__isnull", True)),
                fields=["specialist", "version"],
                name="open_runs",
            ),
        ),
        migrations.AddIndex(
            model_name="execution",
            index=models.Index(
                condition=models.Q(("completed_at__isnull", True)),
                fields=["thread"],
                name="open_runs_of_a_thread",
            ),
        ),
        migrations.AddIndex(
            model_name="turn",
            index=models.Index(
                condition=models.Q(("routing", "asked")),
                fields=["specialist", "-created_at"],
                name="asked_turns",
            ),
        ),
    ]
