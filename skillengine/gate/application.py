"""The WSGI application that `serve` runs: receive the body, wait for a seat, then run Django."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, closing
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from django.db import close_old_connections
from django.http import FileResponse, HttpResponse

from executions.runtime.capacity import THREADS_PER_WORKER
from skillengine import whole_body
from skillengine.gate import callers, connections
from skills.fairness import lines, seats
from skills.fairness.seats import Tenant
from skills.fairness.shares import Shares
from skills.services import limits
from skills.services.errors import Refusal, Unavailable

_PART_BYTES = 64 * 1024
_PART_SECONDS = 3600  # that it waits for a seat: it is too late to refuse
_TOO_MANY = "Too many requests are under way. Nothing was done; try again."
_TOO_MANY_UPLOADS = "Too many large uploads are under way. Nothing was done; try again."


class Gate:
    def __init__(self, application: WSGIApplication) -> None:
        self._application = application
        self._threads = Shares(THREADS_PER_WORKER)
        self._uploads = Shares(2 * limits.LARGE_UPLOADS)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with ExitStack() as held:
            tenant: Tenant = None
            try:
                tenant = callers.tenant_of(environ["PATH_INFO"])
                self._admit(tenant, environ, held)
            except Refusal as refusal:
                # Django words it, so that it is logged and counted as any other answer is.
                environ[whole_body.REFUSAL] = refusal
            response = self._application(environ, start_response)
            if isinstance(response, HttpResponse):
                with closing(response):
                    return [response.content]  # granian sends a list with no thread
            if isinstance(response, FileResponse):
                return response
            seats.leave()
            return _in_parts(tenant, response, held.pop_all())

    def _admit(self, tenant: Tenant, environ: WSGIEnvironment, held: ExitStack) -> None:
        held.enter_context(self._threads.holding(tenant, Unavailable(_TOO_MANY)))
        if whole_body.is_large_upload(environ):
            with lines.seated(tenant):
                callers.require_insider(environ)
            held.enter_context(self._uploads.holding(tenant, Unavailable(_TOO_MANY_UPLOADS)))
        held.enter_context(whole_body.received(environ))
        held.enter_context(lines.seated(tenant))
        held.enter_context(connections.lent())


def _in_parts(tenant: Tenant, response: Any, held: ExitStack) -> Iterator[bytes]:
    """A download holds a seat and a connection only while its next part is being made."""
    with held, closing(response):
        chunks = iter(response)
        while True:
            part = bytearray()
            with lines.seated(tenant, _PART_SECONDS):
                for chunk in chunks:
                    part += chunk
                    if len(part) >= _PART_BYTES:
                        break
                close_old_connections()
            if not part:
                return
            yield bytes(part)
