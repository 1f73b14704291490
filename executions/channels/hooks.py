"""`/hooks/{id}/`, where services report. It only stores: turns and replies are a job's work."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from executions.channels.kinds import adapter_of
from executions.channels.receiving import receive
from executions.channels.webhooks import tell_operator
from executions.models import Channel
from skills.api import problems
from skills.models.tenancy import find
from skills.services.errors import Forbidden, Refusal


@csrf_exempt
@require_http_methods(["GET", "POST"])
def hook(request: HttpRequest, id: UUID) -> HttpResponse:
    try:
        return _answer(request, find(Channel.across_organizations.all(), pk=id, enabled=True))
    except Refusal as refusal:
        response = problems.refuse(refusal)
        response.status_code = min(refusal.status, 500)  # Chatwoot retries a 500, and not a 503
        return response


def _answer(request: HttpRequest, channel: Channel) -> HttpResponse:
    adapter = adapter_of(channel)
    try:
        if request.method == "GET":
            return HttpResponse(adapter.verify(request), content_type="text/plain")
        events = adapter.read(request)
    except Forbidden as refusal:
        tell_operator(channel, f"A webhook was refused. {refusal}")
        raise
    receive(channel, events)
    return HttpResponse(content_type="text/plain")
