"""What `require_approval` asks of a change to what is live."""

from collections.abc import Collection

from django.utils import timezone

from skills.models import Review, Skill, Specialist, Version
from skills.roles import Actor
from skills.services.errors import ApprovalRequired


def require_free_to_publish(specialist: Specialist) -> None:
    if specialist.requires_approval:
        raise ApprovalRequired(
            f'"{specialist.slug}" requires approval, so nothing was published or saved. Save the '
            "draft without publishing, and ask for a review."
        )


def is_cleared(version: Version) -> bool:
    """Whether it may go live with no new review: it was approved, or customers have had it."""
    periods = version.skill.live_periods.filter(version=version)
    return periods.exists() or version.approvals.exists()


def require_cleared(specialist: Specialist, version: Version) -> None:
    """Before a switch or a rollback gives customers `version`."""
    if specialist.requires_approval and not is_cleared(version):
        raise ApprovalRequired(
            f'Version {version.number} of "{version.skill.slug}" has never been live or approved, '
            f'and "{specialist.slug}" requires approval. Ask for a review first.'
        )


def close_stale_reviews(actor: Actor, specialist: Specialist, skills: Collection[Skill]) -> None:
    """Or approving one of them would quietly undo a rollback, or a later publish."""
    pending = specialist.reviews.filter(status=Review.Status.PENDING, skill__in=skills)
    pending.update(status=Review.Status.STALE, closed_by=actor.name, closed_at=timezone.now())
