"""The routes below a web chat's address."""

from executions.channels.web import api
from skills.api.base import route

urlpatterns = [
    *route("messages/", api.MessagesView, "chat-messages"),
    *route("visitors/", api.VisitorsView, "chat-visitors"),
    *route("ratings/", api.RatingsView, "chat-ratings"),
]
