from collections.abc import Iterable
from typing import Any

from django.db import migrations, models

_COMMAND = "command line"  # the one actor whose new skills and changed tests are all imports'
_DRAFT_WRITES = ("skill.create", "skill.import", "skill.save_draft")
_TEST_WRITES = ("test.create", "test.update", "test.accept", "test.rename")


def mark_what_imports_wrote(apps: Any, schema_editor: Any) -> None:
    """As far as the audit log shows it. What is in doubt counts as a person's."""
    skills, tests, entries = (
        apps.get_model("skills", name).across_organizations
        for name in ("Skill", "SavedTest", "AuditEntry")
    )

    def history(subject: Any, *actions: str) -> Any:
        found = entries.filter(subject_id=subject.pk, action__in=actions)
        return found.order_by("created_at").values_list("action", "actor")

    for skill in skills.only("draft").iterator():
        if _is_imported(skill.draft, history(skill, *_DRAFT_WRITES, "skill.publish")):
            skills.filter(pk=skill.pk).update(is_imported=True)
    for test in tests.only("pk").iterator():
        if (last := history(test, *_TEST_WRITES).last()) and last[1] == _COMMAND:
            tests.filter(pk=test.pk).update(is_imported=True)


def _is_imported(draft: Any, history: Iterable[tuple[str, str]]) -> bool:
    # Rows of examples were logged like a whole file, though they kept the rest of the draft.
    trigger = draft.get("trigger") if isinstance(draft, dict) else None
    may_be_rows = isinstance(trigger, dict) and bool(trigger.get("examples"))
    is_imported = has_edits = False
    for action, actor in history:
        if action == "skill.publish":
            has_edits = False
        elif action == "skill.import":
            is_imported = not (has_edits and may_be_rows)
        else:
            is_imported = action == "skill.create" and actor == _COMMAND
            has_edits = not is_imported
    return is_imported


class Migration(migrations.Migration):
    dependencies = [
        ("skills", "0004_tool_repeats"),
    ]

    operations = [
        migrations.AddField("savedtest", "is_imported", models.BooleanField(default=False)),
        migrations.AddField("skill", "is_imported", models.BooleanField(default=False)),
        migrations.RunPython(mark_what_imports_wrote, migrations.RunPython.noop),
    ]
