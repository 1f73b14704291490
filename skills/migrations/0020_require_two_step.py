from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("skills", "0019_key_makers")]

    operations = [
        migrations.AddField(
            model_name="organization",
            name="require_two_step",
            field=models.BooleanField(db_default=False, default=False),
        ),
    ]
