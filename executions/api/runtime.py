"""The routes that a host calls for each customer message."""

from functools import partial
from uuid import uuid4

from django.utils import timezone
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from executions.api.requests import (
    AbandonRequest,
    EvaluateRequest,
    HandOverRequest,
    StartRequest,
    TurnRequest,
)
from executions.runtime import runner
from executions.runtime.finishing import Reply
from executions.runtime.idempotency import IdempotencyKey
from executions.runtime.responses import Abandoned, Evaluation, ExecutionSummary, TurnResponse
from executions.runtime.store import ThreadKey
from skills import metrics
from skills.api.base import SpecialistView
from skills.catalog.live import catalog_of
from skills.roles import Ability
from skills.services import turn
from skills.services.message import Message, Utterance


class RuntimeView(SpecialistView):
    write = Ability.RUN

    def thread_key(self, thread: str) -> ThreadKey:
        return ThreadKey(self.actor.organization_id, self.specialist_id, thread)


def _respond(reply: Reply) -> Response:
    body = reply.body
    metrics.count_turn(body["action"], is_replay=reply.is_replay, is_degraded=body["degraded"])
    return Response(body, headers={"Idempotent-Replay": "true"} if reply.is_replay else {})


@extend_schema(tags=["runtime"])
class MessagesView(RuntimeView):
    @extend_schema(operation_id="take_turn", request=TurnRequest, responses=TurnResponse)
    def post(self, request: Request, **path: str) -> Response:
        """One turn. A repeated `message_id` gets the same answer, and changes nothing."""
        body = self.body(TurnRequest)
        idempotency_key = IdempotencyKey.of(body.message_id, body.text, body.choice)
        return _respond(runner.take_turn(self.thread_key(body.thread), body, idempotency_key))


@extend_schema(tags=["runtime"])
class StartView(RuntimeView):
    @extend_schema(operation_id="start", request=StartRequest, responses=TurnResponse)
    def post(self, request: Request, **path: str) -> Response:
        """Start a live flow, with `data` collected already. Answers as a turn."""
        body = self.body(StartRequest)
        sent = {
            name: getattr(body, name) for name in ("language", "region", "time_zone", "context")
        }
        message = Message(text="", **sent)
        content = f"\0start {body.skill}"  # no text has NUL
        idempotency_key = IdempotencyKey.of(body.message_id, content, body.data or None)
        start = partial(
            turn.start, slug=body.skill, data=body.data, replace_run=body.if_busy == "replace"
        )
        return _respond(
            runner.take_turn(self.thread_key(body.thread), message, idempotency_key, start)
        )


@extend_schema(tags=["runtime"])
class HandOverView(RuntimeView):
    @extend_schema(operation_id="hand_over", request=HandOverRequest, responses=TurnResponse)
    def post(self, request: Request, **path: str) -> Response:
        """Record a hand-over that the host has decided on, and end the runs. Answers as a turn."""
        body = self.body(HandOverRequest)
        key = IdempotencyKey.of(body.message_id, "\0hand-over", body.reason)
        hand_over = partial(turn.hand_over, reason=body.reason)
        thread_key = self.thread_key(body.thread)
        return _respond(runner.take_turn(thread_key, Message(text=""), key, hand_over))


@extend_schema(tags=["runtime"])
class EvaluateView(RuntimeView):
    write = Ability.EVALUATE

    @extend_schema(operation_id="evaluate", request=EvaluateRequest, responses=Evaluation)
    def post(self, request: Request, **path: str) -> Response:
        """Match, render and assemble. Stores nothing, runs no flow and calls no model."""
        body = self.body(EvaluateRequest)
        catalog = catalog_of(self.specialist)
        if body.preview:
            catalog = catalog.with_guidance_on()
        message = Message(**{name: getattr(body, name) for name in Utterance.model_fields})
        evaluated = turn.evaluate(catalog, message, timezone.now(), uuid4(), classify=True)
        return Response(Evaluation.of(*evaluated))


@extend_schema(tags=["runtime"])
class AbandonView(RuntimeView):
    @extend_schema(operation_id="abandon", request=AbandonRequest, responses=Abandoned)
    def post(self, request: Request, **path: str) -> Response:
        """Abandon the thread's runs, if it has any."""
        ended = runner.abandon(self.thread_key(self.body(AbandonRequest).thread))
        return Response(Abandoned(execution=ExecutionSummary.of_run(ended[-1]) if ended else None))
