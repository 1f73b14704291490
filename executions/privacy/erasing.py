"""Erasing one thread, so that no request under way can bring it back."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from executions.insights.dismissing import drop_unheard, missed_digests
from executions.models import Conversation, Erasure, Thread
from executions.privacy.journal import empty_journal
from executions.runtime.store import ThreadKey
from skills.actions.audit import record
from skills.models import Specialist
from skills.models.tenancy import find
from skills.roles import Ability, Actor

_MARK_KEPT = timedelta(hours=1)  # far longer than a request can wait and call tools


def erase(actor: Actor, specialist: Specialist, name: str) -> None:
    """Delete the thread and all that is stored about it. It need not exist."""
    actor.require(Ability.AUTHOR)
    specialist = find(Specialist.objects.of(actor.organization_id), pk=specialist.pk)
    thread_key = ThreadKey(actor.organization_id, specialist.id, name)
    with transaction.atomic():
        thread = _claim(thread_key)
        # Under every key, for the machines that are at another step of a key's change.
        Erasure.objects.bulk_create(Erasure(fingerprint=each) for each in thread_key.fingerprints)
        # Locked, so that no vector is added to one of them from here on.
        count = len(thread.turns.select_for_update().values_list("pk"))
        missed = missed_digests(thread.turns.all())
        thread.delete()
        conversations = Conversation.objects.of(actor.organization_id).select_for_update()
        on_channels = list(conversations.filter(specialist=specialist, thread=name))
        for conversation in on_channels:  # locked, so that no message is added meanwhile
            conversation.delete()
        if thread.token or on_channels:
            record(actor, "thread.erase", specialist, specialist, turns=count)
    drop_unheard(specialist, missed)
    drop_old_marks()
    empty_journal()


def drop_old_marks() -> None:
    Erasure.objects.filter(created_at__lt=timezone.now() - _MARK_KEPT).delete()


def _claim(thread_key: ThreadKey) -> Thread:
    """The thread, locked; if there is none, a stand-in with the token 0.

    Inserting its name waits for a first turn that is being stored, and holds back one that is
    about to be, which then finds the erasure's mark.
    """
    now = timezone.now()
    key = {"specialist_id": thread_key.specialist_id, "name": thread_key.name}
    threads = Thread.objects.of(thread_key.organization_id)
    threads.bulk_create(
        [Thread(organization_id=thread_key.organization_id, created_at=now, updated_at=now, **key)],
        update_conflicts=True,
        unique_fields=["specialist", "name"],
        update_fields=["updated_at"],
    )
    return threads.select_for_update().get(**key)
