from django.http import HttpRequest, HttpResponse

from executions.channels.hand_over_tool import call_hand_over_tool
from skills.admin.base import SpecialistPage, page
from skills.jobs import queue


@page("hand-overs/retry/", "retry_hand_overs")
class RetryHandOvers(SpecialistPage):
    def post(self, request: HttpRequest) -> HttpResponse:
        queue.retry_now(call_hand_over_tool, self.specialist)
        return self.go_to(self.url("skills"), "The hand-over tool is being called again.")
