from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from django.db.models import QuerySet
from django_filters import CharFilter, ChoiceFilter
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from skills.actions import reviews
from skills.api.base import SpecialistView
from skills.api.listing import Filters, ListView, Page
from skills.api.skill_bodies import Draft, Force, Note, Revision
from skills.api.skills import SkillView
from skills.models import Review, Specialist
from skills.models.tenancy import find
from skills.services.validation.parsing import Strict


class ReviewRequest(Strict):
    note: Note = ""
    revision: Revision = None


class ReviewClosing(Strict):
    note: Note = ""


class ReviewApproval(ReviewClosing):
    force: Force = False


class ReviewBody(BaseModel):
    """A review. `definition` is the frozen draft, with every default written out."""

    id: UUID
    skill: str
    skill_id: UUID
    status: Literal["pending", "approved", "rejected", "withdrawn", "superseded", "stale"]
    revision: Annotated[int, Field(description="Of the draft, when it was frozen.")]
    definition: Draft
    replaces_version: Annotated[int | None, Field(description="What was published then.")]
    note: str
    requested_by: str
    created_at: datetime
    closed_by: str | None
    closing_note: str
    closed_at: datetime | None
    published_version: Annotated[int | None, Field(description="What its approval published.")]

    @classmethod
    def of(cls, review: Review) -> Self:
        return cls(
            id=review.id,
            skill=review.skill.slug,
            skill_id=review.skill_id,
            status=review.status,
            revision=review.revision,
            definition=review.definition,
            replaces_version=review.replaces.number if review.replaces else None,
            note=review.note,
            requested_by=review.requested_by,
            created_at=review.created_at,
            closed_by=review.closed_by or None,
            closing_note=review.closing_note,
            closed_at=review.closed_at,
            published_version=review.published.number if review.published else None,
        )


class StatusFilter(Filters):
    status = ChoiceFilter(choices=Review.Status.choices)


class ReviewFilters(StatusFilter):
    skill = CharFilter("skill__slug", help_text="A slug. Archived skills that had it count too.")


@extend_schema(tags=["reviews"])
class ReviewsView(SpecialistView, ListView):
    ordering = ("-created_at", "id")
    filters = ReviewFilters

    @extend_schema(operation_id="list_reviews", responses=Page[ReviewBody])
    def get(self, request: Request, **path: str) -> Response:
        """The specialist's reviews, newest first."""
        return self.page(_reviews_of(self.specialist), ReviewBody.of)


@extend_schema(tags=["reviews"])
class SkillReviewsView(SkillView, ListView):
    ordering = ("-created_at", "id")
    filters = StatusFilter

    @extend_schema(operation_id="list_skill_reviews", responses=Page[ReviewBody])
    def get(self, request: Request, **path: str) -> Response:
        """The skill's reviews, newest first."""
        return self.page(_reviews_of(self.specialist).filter(skill=self.skill()), ReviewBody.of)

    @extend_schema(
        operation_id="request_review", request=ReviewRequest, responses={201: ReviewBody}
    )
    def post(self, request: Request, **path: str) -> Response:
        """Freeze the draft for review. This supersedes the skill's pending review."""
        review = reviews.request_review(self.actor, self.skill(), **dict(self.body(ReviewRequest)))
        return Response(ReviewBody.of(review), status=201)


class ReviewView(SpecialistView):
    """A route under `reviews/{review}/`."""

    def review(self) -> Review:
        return find(_reviews_of(self.specialist), pk=self.kwargs["review"])


@extend_schema(tags=["reviews"])
class OneReviewView(ReviewView):
    @extend_schema(operation_id="get_review", responses=ReviewBody)
    def get(self, request: Request, **path: str) -> Response:
        """One review."""
        return Response(ReviewBody.of(self.review()))


@extend_schema(tags=["reviews"])
class ApproveView(ReviewView):
    @extend_schema(operation_id="approve_review", request=ReviewApproval, responses=ReviewBody)
    def post(self, request: Request, **path: str) -> Response:
        """Publish what was frozen. Whoever asked for the review cannot, nor can their keys."""
        review = reviews.approve(self.actor, self.review(), **dict(self.body(ReviewApproval)))
        return Response(ReviewBody.of(review))


@extend_schema(tags=["reviews"])
class RejectView(ReviewView):
    @extend_schema(operation_id="reject_review", request=ReviewClosing, responses=ReviewBody)
    def post(self, request: Request, **path: str) -> Response:
        """Close someone else's review, and publish nothing."""
        review = reviews.reject(self.actor, self.review(), note=self.body(ReviewClosing).note)
        return Response(ReviewBody.of(review))


@extend_schema(tags=["reviews"])
class WithdrawView(ReviewView):
    @extend_schema(operation_id="withdraw_review", request=ReviewClosing, responses=ReviewBody)
    def post(self, request: Request, **path: str) -> Response:
        """Close your own review, and publish nothing."""
        review = reviews.withdraw(self.actor, self.review(), note=self.body(ReviewClosing).note)
        return Response(ReviewBody.of(review))


def _reviews_of(specialist: Specialist) -> QuerySet[Review]:
    rows = specialist.reviews.select_related("skill", "replaces", "published")
    return rows.defer("skill__draft", "replaces__definition", "published__definition")
