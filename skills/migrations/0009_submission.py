from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skills", "0008_forget_failed_logins"),
    ]

    operations = [
        migrations.CreateModel(
            name="Submission",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("sealed_answer", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
    ]
