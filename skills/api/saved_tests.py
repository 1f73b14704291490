from datetime import datetime
from typing import Annotated, Any, Self
from uuid import UUID

from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, BeforeValidator, Field
from rest_framework.request import Request
from rest_framework.response import Response

from skills.actions.saved_tests import create_test, delete_test, replace_test
from skills.api.base import SpecialistView
from skills.api.listing import ListView, Page
from skills.evaluation.saved_tests import TestReport, catalog_with_drafts, run_tests
from skills.models import SavedTest
from skills.models.tenancy import find
from skills.roles import Ability
from skills.services import limits
from skills.services.definition import Slug
from skills.services.saved_tests.spec import NamedScript, ScriptTurn
from skills.services.validation.parsing import Strict


class SavedTestBody(BaseModel):
    """A saved test. `turns` are as they were sent."""

    id: UUID
    name: str
    turns: Annotated[Any, BeforeValidator(lambda it: it, json_schema_input_type=list[ScriptTurn])]
    created_at: datetime

    @classmethod
    def of(cls, test: SavedTest) -> Self:
        turns = test.script.get("turns", []) if isinstance(test.script, dict) else []
        return cls(id=test.id, name=test.name, turns=turns, created_at=test.created_at)


class TestRun(Strict):
    drafts: Annotated[
        list[Slug],
        Field(max_length=limits.LIVE_SKILLS, description="Skills whose drafts count as live."),
    ] = []


@extend_schema(tags=["evidence"])
class TestsView(SpecialistView, ListView):
    ordering = ("name",)

    @extend_schema(operation_id="list_tests", responses=Page[SavedTestBody])
    def get(self, request: Request, **path: str) -> Response:
        """The specialist's saved tests, by name."""
        return self.page(self.specialist.tests.all(), SavedTestBody.of)

    @extend_schema(operation_id="create_test", request=NamedScript, responses={201: SavedTestBody})
    def post(self, request: Request, **path: str) -> Response:
        """Save a test."""
        test = create_test(self.actor, self.specialist, self.raw_body())
        return Response(SavedTestBody.of(test), status=201)


@extend_schema(tags=["evidence"])
class OneTestView(SpecialistView):
    def test(self) -> SavedTest:
        return find(self.specialist.tests.all(), pk=self.kwargs["test"])

    @extend_schema(operation_id="get_test", responses=SavedTestBody)
    def get(self, request: Request, **path: str) -> Response:
        """One saved test."""
        return Response(SavedTestBody.of(self.test()))

    @extend_schema(operation_id="replace_test", request=NamedScript, responses=SavedTestBody)
    def put(self, request: Request, **path: str) -> Response:
        """Replace the test's name and turns."""
        return Response(SavedTestBody.of(replace_test(self.actor, self.test(), self.raw_body())))

    @extend_schema(operation_id="delete_test", responses={204: None})
    def delete(self, request: Request, **path: str) -> Response:
        """Delete the test."""
        delete_test(self.actor, self.test())
        return Response(status=204)


@extend_schema(tags=["evidence"])
class RunTestsView(SpecialistView):
    write = Ability.READ

    @extend_schema(operation_id="run_tests", request=TestRun, responses=TestReport)
    def post(self, request: Request, **path: str) -> Response:
        """Run every saved test. No tool is called and no turn is stored."""
        catalog = catalog_with_drafts(self.specialist, self.body(TestRun).drafts)
        return Response(run_tests(self.specialist, catalog))
