from django.utils import timezone
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from executions.insights.misses import Group, groups_of
from skills.api.base import SpecialistView
from skills.api.listing import ListView, Page


class MissGroup(BaseModel):
    texts: list[str]
    count: int
    nearest_skill: str | None
    chosen_skill: str | None = Field(
        None,
        description="Only if customers chose this skill for the texts when they were asked.",
        exclude_if=lambda slug: slug is None,
    )

    @classmethod
    def of(cls, group: Group) -> "MissGroup":
        texts = [miss.text for miss in group.misses]
        return cls(
            texts=texts,
            count=group.count,
            nearest_skill=group.nearest_skill,
            chosen_skill=group.chosen_skill,
        )


@extend_schema(tags=["evidence"])
class MissesView(SpecialistView, ListView):
    ordering = ("-count",)

    @extend_schema(operation_id="list_misses", responses=Page[MissGroup])
    def get(self, request: Request, **path: str) -> Response:
        """Recent messages that no skill or article took or would take now, largest group first."""
        groups = groups_of(self.specialist, timezone.now())
        return self.page_of_list([MissGroup.of(group) for group in groups])
