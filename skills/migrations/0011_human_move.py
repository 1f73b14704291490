from typing import Any

from django.db import migrations

REASON = "The customer asked for a person"
PHRASES = [
    *(
        f"{verb} {person}"
        for verb in ("talk to", "speak to", "talk with", "speak with")
        for person in ("a human", "an agent", "a person", "a representative", "someone")
    ),
    *("real person", "live agent", "human agent"),
    *("التحدث مع موظف", "التحدث إلى موظف", "أتحدث مع موظف", "أكلم موظف", "أريد موظف"),
    *("التحدث مع إنسان", "التحدث إلى إنسان", "التحدث مع شخص", "شخص حقيقي", "موظف خدمة العملاء"),
    *("转人工", "人工客服", "人工服务", "真人客服", "找人工"),
]
UNSET: dict[str, Any] = {"intents": [], "conditions": [], "priority": "MEDIUM", "messages": None}
OLD_RULE = UNSET | {"keywords": PHRASES, "reason": REASON}
NEW_RULE = UNSET | {"moves": ["human"], "keywords": [], "reason": REASON, "team": None}


def convert_untouched_rules(apps: Any, schema_editor: Any) -> None:
    for specialist in apps.get_model("skills", "Specialist")._base_manager.all():
        stored = specialist.stored_settings
        rules = stored.get("escalation_rules") if isinstance(stored, dict) else None
        if isinstance(rules, list) and any(map(is_untouched, rules)):
            stored["escalation_rules"] = [
                NEW_RULE if is_untouched(each) else each for each in rules
            ]
            specialist.save(update_fields=["stored_settings"])


def is_untouched(rule: object) -> bool:
    return isinstance(rule, dict) and UNSET | rule == OLD_RULE


class Migration(migrations.Migration):
    """Whoever added a rule stored the default beside it, which would not follow the new default."""

    dependencies = [
        ("skills", "0010_job"),
    ]

    operations = [
        migrations.RunPython(convert_untouched_rules, migrations.RunPython.noop),
    ]
