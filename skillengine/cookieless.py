"""Answers the routes that use no cookie ahead of the middleware for pages, which they do not need.

That saves about 7% of a turn's CPU, and half of a chat's poll.
"""

from collections.abc import Callable
from contextlib import suppress

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import Resolver404, ResolverMatch, resolve
from rest_framework.response import Response

from executions.channels.web.base import ChatView
from skills.api.base import OrganizationView
from skills.api.bearer import bearer_token


class CookielessRoutesMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not (match := _cookieless_route(request)):
            return self.get_response(request)
        request.get_host()  # refuses one that is not allowed
        request.resolver_match = match
        response: HttpResponseBase = match.func(request, **match.kwargs)
        if isinstance(response, Response):
            response.render()
        if isinstance(response, HttpResponse):
            response["Content-Length"] = len(response.content)
        return response


def _cookieless_route(request: HttpRequest) -> ResolverMatch | None:
    if request.path_info.startswith("/chat/"):
        return _route_to(ChatView, request)
    return None if bearer_token(request.META) is None else _route_to(OrganizationView, request)


def _route_to(view: type, request: HttpRequest) -> ResolverMatch | None:
    with suppress(Resolver404):
        match = resolve(request.path_info)
        if issubclass(getattr(match.func, "view_class", object), view):
            return match
    return None
