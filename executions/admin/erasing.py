"""Erases a conversation."""

from django.http import HttpRequest, HttpResponse

from executions.models import Thread
from executions.privacy.erasing import erase
from skills.admin.base import Page, page
from skills.models.tenancy import find


@page("conversations/<uuid:id>/erase/", "erase_conversation")
class EraseConversation(Page):
    def post(self, request: HttpRequest) -> HttpResponse:
        thread = find(self.rows(Thread).select_related("specialist"), pk=self.kwargs["id"])
        erase(self.actor, thread.specialist, thread.name)
        return self.go_to(self.url("conversations"), "The conversation is erased.")
