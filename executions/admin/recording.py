"""Saves a conversation as a test."""

from django.http import HttpRequest, HttpResponse

from executions.insights.recording import record_conversation
from executions.models import Thread
from skills.actions.saved_tests import create_test
from skills.admin.base import Page, page
from skills.models.tenancy import find


@page("conversations/<uuid:id>/save-test/", "save_conversation")
class SaveConversation(Page):
    def post(self, request: HttpRequest) -> HttpResponse:
        thread = find(self.rows(Thread).select_related("specialist"), pk=self.kwargs["id"])
        recording = record_conversation(thread)
        # Not the customer's words: the audit log keeps the name after the thread is erased.
        named = recording.as_test() | {"name": f"Conversation of {thread.created_at:%Y-%m-%d}"}
        test = create_test(self.actor, thread.specialist, named, number_name=True)
        url = self.url("test", specialist=thread.specialist.slug, id=test.id)
        return self.go_to(url, recording.notice(test.name))
