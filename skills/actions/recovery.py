"""Ways back into an account. A reset sets the password and logs nobody in, so it skips no step."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from axes.utils import reset as forget_wrong_passwords
from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from skills.actions import two_step
from skills.actions.account_mail import MailFailed, send_link
from skills.actions.accounts import (
    DeadLink,
    acting_owner,
    disconnect_single_sign_on,
    end_logins,
    is_beyond_owners,
    lock_user,
    record_everywhere,
    remove_address,
    set_password,
)
from skills.actions.audit import record
from skills.actions.locks import lock, locked_organization
from skills.jobs.kinds import JobFailed, job
from skills.jobs.queue import enqueue, pending
from skills.models import Membership, PasswordReset
from skills.models.usernames import user_named
from skills.roles import Ability, Actor
from skills.services.errors import Forbidden, Invalid
from skills.signin.guessing import lift_lockouts

MAILED_LIFETIME = timedelta(hours=1)
HANDED_LIFETIME = timedelta(days=1)
MOST_MAILED_LINKS = 3  # that work at once, for one account
_COMMAND_LINE = "command line"


def ask_for_reset(name_or_address: str) -> None:
    """A job sends the mail, so that neither its delay nor its failure shows who has an account."""
    users = {*User.objects.filter(email__iexact=name_or_address), user_named(name_or_address)}
    waiting = list(pending(mail_reset).values_list("arguments", flat=True))
    for user in filter(None, users):
        if can_be_mailed(user) and {"user_id": user.pk} not in waiting:
            enqueue(mail_reset, user_id=user.pk)


def can_be_mailed(user: User) -> bool:
    """Not someone who has only single sign-on, or the provider could no longer shut them out."""
    return bool(user.email) and user.is_active and user.has_usable_password()


@job("password_reset", "Mailing a link to reset a password", is_urgent=True, at_once=2)
def mail_reset(user_id: int) -> None:
    user = User.objects.filter(pk=user_id).first()
    others = PasswordReset.objects.filter(user_id=user_id, was_mailed=True).select_related("user")
    if not user or not can_be_mailed(user) or sum(r.works for r in others) >= MOST_MAILED_LINKS:
        return
    reset = PasswordReset(user=user, was_mailed=True)
    try:
        send_link("reset", user.email, reset.issue(MAILED_LIFETIME), reset)
    except MailFailed as failure:
        reset.delete()
        raise JobFailed(str(failure)) from None
    record_everywhere(user, "member.mail_reset", by="Skill Engine")


def hand_out_reset(actor: Actor, membership: Membership) -> str:
    """A token for the owner to pass on. It replaces any that an owner was given before."""
    with _in_owners_hands(actor, membership) as user:
        PasswordReset.objects.filter(user=user, shown_to__isnull=False).delete()
        record(actor, "member.hand_out_reset", membership)
        return PasswordReset(user=user, shown_to=acting_owner(actor)).issue(HANDED_LIFETIME)


def clear_second_step(actor: Actor, membership: Membership) -> None:
    with _in_owners_hands(actor, membership) as user:
        if not _clear_second_step(user):
            raise Invalid.at("", f"{user} has no second step.")
        record(actor, "member.clear_second_step", membership)


@transaction.atomic
def rescue(user: User, *, without_second_step: bool) -> str:
    """A reset's token. No role allows this, so it takes no actor: it is for the command line."""
    user = lock_user(user)
    lift_lockouts(user)
    record_everywhere(user, "member.rescue", by=_COMMAND_LINE)
    if without_second_step and _clear_second_step(user):
        record_everywhere(user, "member.clear_second_step", by=_COMMAND_LINE)
    return PasswordReset(user=user).issue(HANDED_LIFETIME)


def open_reset(digest: str) -> PasswordReset | None:
    reset = PasswordReset.objects.select_related("user").filter(digest=digest).first()
    if reset is None or not reset.works:
        return None
    # They may have gained an organization, or become a superuser, since an owner saw the link.
    return None if reset.shown_to_id and is_beyond_owners(reset.user) else reset


@transaction.atomic
def reset_password(reset: PasswordReset, password: str) -> User:
    user = lock_user(reset.user)
    if open_reset(reset.digest) is None:
        raise DeadLink
    set_password(user, password)
    if not reset.was_mailed:  # whoever had the account meanwhile may have left a way back in
        remove_address(user)
        disconnect_single_sign_on(user)
    user.save(update_fields=["password"])
    PasswordReset.objects.filter(user=user).delete()
    end_logins(user)
    # Wrong codes stay counted, or each reset would buy more guesses at the second step.
    forget_wrong_passwords(username=user.username)
    record_everywhere(user, "member.reset_password")
    return user


def drop_old_resets() -> None:
    PasswordReset.objects.filter(expires_at__lt=timezone.now()).delete()


@contextmanager
def _in_owners_hands(actor: Actor, membership: Membership) -> Iterator[User]:
    with locked_organization(actor, Ability.MANAGE):
        user = lock_user(lock(actor, membership).user)
        if user == acting_owner(actor).user:
            raise Forbidden("Change your own password and second step from the menu at the top.")
        if is_beyond_owners(user):
            raise Forbidden(
                f"{user} also uses this account outside this organization, so no owner may do "
                "this. Whoever runs the server can help them with the rescue command."
            )
        yield user


def _clear_second_step(user: User) -> bool:
    """Logins end too, as the lost phone may hold one."""
    if had_one := two_step.clear_second_step(user):
        end_logins(user)
    return had_one
