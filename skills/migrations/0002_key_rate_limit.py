from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skills", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="apikey",
            name="refilled_at",
            field=models.BigIntegerField(db_default=0, editable=False),
        ),
    ]
