from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from executions.insights.impact import Impact, impact_of
from skills.actions.reviews import require_pending
from skills.api.reviews import ReviewView
from skills.api.skills import SkillView


@extend_schema(tags=["evidence"])
class ImpactView(SkillView):
    @extend_schema(operation_id="get_impact", responses=Impact)
    def get(self, request: Request, **path: str) -> Response:
        """What publishing the draft would do to recent messages. Calls no tool, stores no turn."""
        return Response(impact_of(self.skill(), timezone.now()))


@extend_schema(tags=["reviews"])
class ReviewImpactView(ReviewView):
    @extend_schema(operation_id="get_review_impact", responses=Impact)
    def get(self, request: Request, **path: str) -> Response:
        """What approving a pending review would do to recent messages and to the saved tests."""
        require_pending(review := self.review())
        return Response(impact_of(review.frozen_skill, timezone.now()))
