from django.db import migrations


class Migration(migrations.Migration):
    """They name whatever was typed as a username, which may have been a password."""

    dependencies = [
        ("axes", "0009_add_session_hash"),
        ("skills", "0007_keep_old_defaults"),
    ]

    operations = [
        migrations.RunSQL("DELETE FROM axes_accessattempt", migrations.RunSQL.noop),
    ]
