"""The route that erases a thread."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from executions.api.requests import ThreadName
from executions.privacy.erasing import erase
from skills.api.base import SpecialistView
from skills.services.validation.parsing import Strict


class EraseRequest(Strict):
    thread: ThreadName


@extend_schema(tags=["history"])
class EraseView(SpecialistView):
    @extend_schema(operation_id="erase", request=EraseRequest, responses={204: None})
    def post(self, request: Request, **path: str) -> Response:
        """Delete the thread and everything stored about it. An unknown thread is no error."""
        erase(self.actor, self.specialist, self.body(EraseRequest).thread)
        return Response(status=204)
