"""What the actions on people share. An account belongs to its person, not to an organization.

A user's lock is taken after an organization's. It keeps them from joining another organization
while an owner acts on their account.
"""

from allauth.socialaccount.models import SocialAccount
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.contrib.sessions.models import Session
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from skills.actions.audit import record
from skills.models import Installation, Membership
from skills.models.usernames import namesakes
from skills.roles import Actor
from skills.services.errors import Forbidden, Invalid, NotFound


class DeadLink(NotFound):
    """One answer for every cause, so that it tells nothing of any account."""

    def __init__(self) -> None:
        super().__init__("This link is wrong, has been used or has expired.")


def create_user(username: str, password: str | None, email: str = "") -> User:
    """Call it in a transaction. Without a password, the user cannot log in by one."""
    user = User(username=User.normalize_username(username), email=email)
    try:
        user.clean_fields(exclude=["password"])
    except ValidationError as error:
        raise Invalid.at("username", " ".join(error.messages)) from None
    set_password(user, password)
    # One at a time, since the table's own constraint tells "Kim" from "kim".
    Installation.objects.select_for_update().first()
    if namesakes(user.username):
        raise Invalid.at("username", "Someone already has this username, in some mix of capitals.")
    user.save()
    return user


def set_password(user: User, password: str | None) -> None:
    if password is not None:
        try:
            validate_password(password, user)
        except ValidationError as error:
            raise Invalid.at("password", " ".join(error.messages)) from None
    user.set_password(password)


def lock_user(user: User) -> User:
    return User.objects.select_for_update(no_key=True).get(pk=user.pk)


def memberships_of(user: User) -> QuerySet[Membership]:
    return Membership.across_organizations.filter(user=user)


def is_beyond_owners(user: User) -> bool:
    """Whether the account opens more than one organization, so that no owner may get into it."""
    return user.is_superuser or memberships_of(user).count() > 1


def acting_owner(actor: Actor) -> Membership:
    """Read under the organization's lock, since they may have lost the role a moment ago."""
    owners = Membership.objects.of(actor.organization_id).filter(role="owner")
    if (owner := owners.filter(user__username=actor.name).first()) is None:
        raise Forbidden("Only an owner may do this.")
    return owner


def record_everywhere(user: User, action: str, *, by: str = "") -> None:
    """In the log of each of the user's organizations. The user acted, unless `by` names another."""
    for membership in memberships_of(user).select_related("user"):
        actor = Actor(membership.organization_id, by, frozenset()) if by else membership.actor
        record(actor, action, membership)


def remove_address(user: User) -> None:
    if user.email:
        user.email = ""
        user.save(update_fields=["email"])
        record_everywhere(user, "member.remove_address")


@transaction.atomic
def disconnect_single_sign_on(user: User, *, but: SocialAccount | None = None) -> None:
    deleted, _ = SocialAccount.objects.filter(user=user).exclude(pk=but and but.pk).delete()
    if deleted:
        record_everywhere(user, "member.disconnect_sso")


def end_logins(user: User, *, but: str | None = None) -> None:
    """Also those that wait for the second step. `but` is the key of a session to keep."""
    sessions = Session.objects.filter(expire_date__gt=timezone.now()).exclude(pk=but or "")
    theirs = [each.pk for each in sessions.iterator() if _user_id_in(each) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()


def _user_id_in(session: Session) -> str:
    data = session.get_decoded()
    return str(data.get(SESSION_KEY) or data.get("account_login", {}).get("user_pk"))
