"""A dismissal is the digest of a normalised text, and normalising folds more spellings."""

import hashlib
import unicodedata
from typing import Any

import regex
from django.db import migrations

from skills.services.text.normalising import bare, fold_digits, plain


def earlier_bare(text: str) -> str:
    text = plain(plain(text).casefold())
    text = regex.sub(r"[\u0610-\u061a\u0640\u064b-\u065f\u0670\u06d6-\u06ed]", "", text)
    text = regex.sub(r"(?<=\p{Latin})\p{Mn}+", "", unicodedata.normalize("NFD", text))
    text = fold_digits(unicodedata.normalize("NFC", text))
    text = " ".join(text.translate(str.maketrans("أإآٱةى’‘", "ااااهي''")).split())
    edges = list(regex.finditer(r"[\p{L}\p{N}]\p{M}*", text))
    return text[edges[0].start() : edges[-1].end()] if edges else text


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def respell(apps: Any, schema_editor: Any) -> None:
    dismissals = apps.get_model("executions", "Dismissal")._base_manager
    turns = apps.get_model("executions", "Turn")._base_manager.filter(routing="missed")
    owners = set(dismissals.values_list("organization_id", "specialist_id"))
    for organization_id, specialist_id in owners:
        owner = {"organization_id": organization_id, "specialist_id": specialist_id}
        stored = set(dismissals.filter(**owner).values_list("digest", flat=True))
        renamed = set()
        for text in turns.filter(**owner).values_list("text", flat=True).iterator(500):
            if (old := digest(earlier_bare(text))) in stored:
                renamed.add((old, digest(bare(text))))
        current = {new for _, new in renamed}
        for old in {old for old, _ in renamed} - current:
            dismissals.filter(digest=old, **owner).delete()
        dismissals.bulk_create(dismissals.model(digest=new, **owner) for new in current - stored)


class Migration(migrations.Migration):
    dependencies = [("executions", "0004_repeats")]

    operations = [migrations.RunPython(respell, migrations.RunPython.noop)]
