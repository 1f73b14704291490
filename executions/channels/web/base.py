"""The view that the public routes are built on. It admits the caller, so that none can forget."""

from typing import Any, ClassVar, TypeVar
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from pydantic import BaseModel
from rest_framework.exceptions import MethodNotAllowed
from rest_framework.views import APIView

from executions.channels.web.chats import Chat, find_chat
from executions.channels.web.errors import BadToken, ForeignOrigin
from executions.channels.web.visitors import Visitor
from skills.api import problems
from skills.api.bearer import bearer_token
from skills.api.wire import read_object
from skills.services import limits
from skills.services.errors import NotFound, TooLarge
from skills.services.validation.parsing import parse

Body = TypeVar("Body", bound=BaseModel)

_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "7200",
}


class ChatView(APIView):
    """A route under `chat/{id}/`. It is DRF's for the schema alone, and uses no key or session.

    A request is refused in this order: 404, 403 for its origin, 404 if disabled, 405, 401, 413.
    """

    needs_token: ClassVar[bool] = True

    authentication_classes = throttle_classes = ()
    http_method_names = ["get", "post"]
    chat: Chat
    visitor: Visitor

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        self.headers = {"Cache-Control": "no-store", "Vary": "Origin"}
        try:
            response = self._answer(request, kwargs["channel"])
        except Exception as error:
            if (refusal := problems.handle_exception(error, {})) is None:
                raise
            response = refusal
        if response.status_code == 401:
            self.headers["WWW-Authenticate"] = "Bearer"
        for name, value in self.headers.items():
            response[name] = value
        return response

    def _answer(self, request: HttpRequest, channel_id: UUID) -> HttpResponse:
        if request.encoding:
            request.encoding = "utf-8"  # not a charset that the caller names
        token = bearer_token(request.META)
        visitor = None if token is None else Visitor.of(token, channel_id)
        self.chat = find_chat(channel_id, visitor.customer if visitor else "")
        self._admit_origin(request)
        if request.method == "OPTIONS":  # even if disabled, or the page could not read why
            return HttpResponse(status=204, headers=_PREFLIGHT)
        if not self.chat.enabled:
            raise NotFound("This chat is switched off.")
        if request.method not in self.allowed_methods:
            self.headers["Allow"] = ", ".join(self.allowed_methods)
            raise MethodNotAllowed(str(request.method))
        if self.needs_token:
            self.visitor = self._admit_visitor(visitor)
        response: HttpResponse = getattr(self, request.method.lower())(request)
        return response

    def _admit_origin(self, request: HttpRequest) -> None:
        if (origin := request.META.get("HTTP_ORIGIN")) is None:
            return
        # Either scheme, since a proxy may have ended TLS without saying so.
        own = (f"{scheme}://{request.get_host()}" for scheme in (request.scheme, "https"))
        if origin not in own and not self.chat.config.allows(origin):
            raise ForeignOrigin("This site is not among the chat's allowed_origins.")
        self.headers["Access-Control-Allow-Origin"] = origin
        self.headers["Access-Control-Expose-Headers"] = "Retry-After"

    def _admit_visitor(self, visitor: Visitor | None) -> Visitor:
        if visitor is None:
            raise BadToken('Send a token from visitors/ as "Authorization: Bearer <token>".')
        if visitor.has_expired(self.chat.config.identity_secret):
            raise BadToken("This token has expired. Ask visitors/ for a new one.")
        return visitor


def body_of(request: HttpRequest, model: type[Body]) -> Body:
    if int(request.META.get("CONTENT_LENGTH") or 0) > limits.CHAT_REQUEST_BYTES:
        raise TooLarge(f"A request body may be at most {limits.CHAT_REQUEST_BYTES // 1024} KB.")
    return parse(model, read_object(request), is_new=True)


def respond(body: BaseModel, status: int = 200) -> HttpResponse:
    return HttpResponse(body.model_dump_json(by_alias=True), "application/json", status)
