"""A person's e-mail address gets their password resets, so only they set it, and by a link."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from skills.actions.account_mail import send_link
from skills.actions.accounts import DeadLink, lock_user, record_everywhere
from skills.actions.inputs import valid_email
from skills.models import AddressConfirmation

LIFETIME = timedelta(hours=1)


def ask_to_confirm_address(user: User, email: str) -> AddressConfirmation:
    confirmation = AddressConfirmation(user=user, email=valid_email(email))
    send_link("address", confirmation.email, confirmation.issue(LIFETIME), confirmation)
    return confirmation


def open_confirmation(digest: str) -> AddressConfirmation | None:
    confirmation = AddressConfirmation.objects.filter(digest=digest).first()
    return confirmation if confirmation and confirmation.works else None


@transaction.atomic
def confirm_address(confirmation: AddressConfirmation) -> None:
    user = lock_user(confirmation.user)
    if open_confirmation(confirmation.digest) is None:
        raise DeadLink
    user.email = confirmation.email
    user.save(update_fields=["email"])
    AddressConfirmation.objects.filter(user=user).delete()
    record_everywhere(user, "member.change_address")


def drop_old_confirmations() -> None:
    AddressConfirmation.objects.filter(expires_at__lt=timezone.now()).delete()
