"""Asking for approval, and giving or refusing it."""

from django.utils import timezone

from skills.actions.audit import record
from skills.actions.drafts import checked, require_revision
from skills.actions.locks import locked_skill, locked_specialist
from skills.actions.publishing import publisher
from skills.actions.publishing.calls import require_working_calls
from skills.actions.publishing.guard import guarded
from skills.models import Review, Skill, Specialist
from skills.models.tenancy import find
from skills.roles import Actor
from skills.services.errors import Forbidden, ReviewClosed
from skills.services.validation.cleaning import clean_text, same_json

Status = Review.Status

_WHY_CLOSED: dict[str, str] = {
    Status.APPROVED: "This review was approved by {}.",
    Status.REJECTED: "This review was rejected by {}.",
    Status.WITHDRAWN: "This review was withdrawn by {}.",
    Status.SUPERSEDED: "This review was superseded: {} asked for a newer one of the same skill.",
    Status.STALE: (
        "This review is stale: {} has since published, rolled back, unpublished or archived the "
        "skill. Ask for a new one."
    ),
}


def request_review(
    actor: Actor, skill: Skill, *, note: str = "", revision: int | None = None
) -> Review:
    """Freeze the draft. It supersedes the skill's pending review, unless it only repeats it."""
    with locked_skill(actor, skill) as skill:
        require_revision(skill, revision)
        definition = checked(skill)
        require_working_calls(skill.specialist, {skill: definition})
        review = Review(
            organization_id=skill.organization_id,
            specialist=skill.specialist,
            skill=skill,
            revision=skill.revision,
            definition=definition.expanded(),
            replaces=skill.published,
            note=clean_text(note),
            requested_by=actor.name,
            person=actor.person,
        )
        if pending := skill.reviews.filter(status=Status.PENDING).first():
            if _repeats(review, pending):
                return pending
            _close(actor, pending, Status.SUPERSEDED)
        review.save()
        _record(actor, "review.request", review, review.note)
        return review


def approve(actor: Actor, review: Review, *, note: str = "", force: bool = False) -> Review:
    """Publish what was frozen, and leave the draft as it is. `force` is as for any publish."""

    def frozen(specialist: Specialist) -> Skill:
        return _to_decide(actor, specialist, review).frozen_skill

    proposal = publisher.proposal_for(review.skill.slug, frozen)
    with guarded(actor, review.specialist, proposal, force=force) as locked:
        current = _to_decide(actor, locked, review)
        definition = checked(current.frozen_skill)
        _close(actor, current, Status.APPROVED, note)  # first, or its own publish makes it stale
        _record(actor, "review.approve", current, current.closing_note)
        current.published = publisher.publish_approved(actor, current, definition).published
        current.save(update_fields=["published"])
        return current


def reject(actor: Actor, review: Review, *, note: str = "") -> Review:
    with locked_specialist(actor, review.specialist) as locked:
        review = _to_decide(actor, locked, review)
        _close(actor, review, Status.REJECTED, note)
        _record(actor, "review.reject", review, review.closing_note)
        return review


def withdraw(actor: Actor, review: Review, *, note: str = "") -> Review:
    with locked_specialist(actor, review.specialist) as locked:
        review = _pending(locked, review)
        if not actor.counts_as(review.person):
            raise Forbidden("Only whoever asked for a review can withdraw it. You can reject it.")
        _close(actor, review, Status.WITHDRAWN, note)
        _record(actor, "review.withdraw", review, review.closing_note)
        return review


def why_closed(review: Review) -> str:
    return _WHY_CLOSED[review.status].format(review.closed_by)


def require_pending(review: Review) -> None:
    if not review.is_pending:
        raise ReviewClosed(why_closed(review))


def _pending(specialist: Specialist, review: Review) -> Review:
    require_pending(review := find(specialist.reviews.all(), pk=review.pk))
    return review


def _to_decide(actor: Actor, specialist: Specialist, review: Review) -> Review:
    review = _pending(specialist, review)
    if actor.counts_as(review.person):
        raise Forbidden(
            f"Someone other than {review.requested_by}, who asked for this review, must decide "
            "it. A key and the person who made it count as one."
        )
    return review


def _repeats(new: Review, old: Review) -> bool:
    is_same_request = (new.person, new.note) == (old.person, old.note)
    return is_same_request and same_json(new.definition, old.definition)


def _close(actor: Actor, review: Review, status: Status, note: str = "") -> None:
    review.status, review.closing_note = status, clean_text(note)
    review.closed_by, review.closed_at = actor.name, timezone.now()
    review.save()


def _record(actor: Actor, action: str, review: Review, note: str) -> None:
    details = {"review": str(review.id), "requested_by": review.requested_by}
    details |= {"note": note} if note else {}
    record(actor, action, review.skill, review.specialist, **details)
