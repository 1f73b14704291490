"""The routes that a host calls while it serves customers."""

from dataclasses import replace
from typing import Annotated
from uuid import uuid4

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from pydantic import BeforeValidator, Field
from rest_framework.request import Request
from rest_framework.response import Response

from executions import runtime
from executions.responses import Abandoned, Evaluation, ExecutionSummary, TurnResponse
from executions.store import Address
from skills.api.base import SpecialistView
from skills.catalog import catalog_of
from skills.roles import Ability
from skills.services import limits
from skills.services.message import Message
from skills.services.parsing import Strict
from skills.services.placeholders import spell
from skills.services.turn import evaluate


def _number_as_text(value: object) -> object:
    return spell(value) if type(value) in (int, float) else value


_OR_NUMBER = BeforeValidator(_number_as_text, json_schema_input_type=str | int)
ThreadName = Annotated[str, Field(min_length=1, max_length=limits.THREAD_NAME_CHARS), _OR_NUMBER]
MessageId = Annotated[str, Field(min_length=1, max_length=limits.MESSAGE_ID_CHARS), _OR_NUMBER]


class TurnRequest(Message):
    thread: ThreadName
    message_id: MessageId | None = None


class EvaluateRequest(Message):
    preview: bool = False


class AbandonRequest(Strict):
    thread: ThreadName


class RuntimeView(SpecialistView):
    write = Ability.RUN

    def address(self, thread: str) -> Address:
        return Address(self.actor.organization_id, self.specialist.id, thread)


@extend_schema(tags=["runtime"])
class MessagesView(RuntimeView):
    @extend_schema(operation_id="take_turn", request=TurnRequest, responses=TurnResponse)
    def post(self, request: Request, **path: str) -> Response:
        """One turn. A repeated `message_id` gets the same answer, and changes nothing."""
        body = self.body(TurnRequest)
        reply = runtime.take_turn(self.address(body.thread), body, body.message_id)
        return Response(
            reply.body, headers={"Idempotent-Replay": "true"} if reply.is_replay else {}
        )


@extend_schema(tags=["runtime"])
class EvaluateView(RuntimeView):
    write = Ability.EVALUATE

    @extend_schema(operation_id="evaluate", request=EvaluateRequest, responses=Evaluation)
    def post(self, request: Request, **path: str) -> Response:
        """Match, render and assemble. Stores nothing and runs no flow."""
        body = self.body(EvaluateRequest)
        catalog = catalog_of(self.specialist)
        if body.preview:
            switched_on = catalog.settings.model_copy(update={"prompt_assembler_enabled": True})
            catalog = replace(catalog, settings=switched_on)
        return Response(Evaluation.of(*evaluate(catalog, body, timezone.now(), uuid4())))


@extend_schema(tags=["runtime"])
class AbandonView(RuntimeView):
    @extend_schema(operation_id="abandon", request=AbandonRequest, responses=Abandoned)
    def post(self, request: Request, **path: str) -> Response:
        """Abandon the thread's run, if it has one."""
        run = runtime.abandon(self.address(self.body(AbandonRequest).thread))
        return Response(Abandoned(execution=ExecutionSummary.of_run(run)))
