from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("executions", "0010_delivery")]

    operations = [
        migrations.AddField(
            model_name="channelmessage", name="markdown", field=models.TextField(blank=True)
        ),
    ]
