from collections.abc import Callable
from contextlib import suppress

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import Resolver404, ResolverMatch, resolve

from executions.channels.web.base import ChatView


class VisitorRoutesMiddleware:
    """Answers a visitor's routes ahead of the middleware for pages, which would double a poll."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not (match := _visitor_route(request.path_info)):
            return self.get_response(request)
        request.get_host()  # refuses one that is not allowed
        request.resolver_match = match
        response: HttpResponse = match.func(request, **match.kwargs)
        response["Content-Length"] = len(response.content)
        return response


def _visitor_route(path: str) -> ResolverMatch | None:
    if path.startswith("/chat/"):
        with suppress(Resolver404):
            match = resolve(path)
            if issubclass(getattr(match.func, "view_class", object), ChatView):
                return match
    return None
