from typing import Any

from django.db import migrations, models


def follow_slugs(apps: Any, schema_editor: Any) -> None:
    """Give each specialist the entries that it lost when its slug was changed."""
    log = apps.get_model("skills", "AuditEntry").across_organizations
    specialists = apps.get_model("skills", "Specialist").across_organizations
    for specialist in specialists.all():
        entries = log.filter(organization_id=specialist.organization_id)
        own = models.Q(subject_id=specialist.pk)
        for name in ("Skill", "SavedTest"):
            rows = apps.get_model("skills", name).across_organizations
            own |= models.Q(subject_id__in=rows.filter(specialist=specialist).values("pk"))
        in_use = specialists.filter(organization_id=specialist.organization_id).values("slug")
        former = entries.filter(own).exclude(specialist="").exclude(specialist__in=in_use)
        # Such as a deleted test's, which only the former slug ties to the specialist.
        left = models.Q(specialist__in=set(former.values_list("specialist", flat=True)))
        lost = entries.filter(own | left).exclude(specialist=specialist.slug)
        lost.update(specialist=specialist.slug)


class Migration(migrations.Migration):
    dependencies = [("skills", "0015_tool_answer_shape")]

    operations = [
        migrations.AddField(
            model_name="auditentry",
            name="key_prefix",
            field=models.CharField(blank=True, db_default="", max_length=16),
        ),
        migrations.RunPython(follow_slugs, migrations.RunPython.noop),
    ]
