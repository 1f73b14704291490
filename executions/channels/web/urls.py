"""The routes below a web chat's address."""

from django.urls import path

from executions.channels.web import api, page
from skills.api.base import route

urlpatterns = [
    *route("messages/", api.MessagesView, "chat-messages"),
    *route("visitors/", api.VisitorsView, "chat-visitors"),
    *route("ratings/", api.RatingsView, "chat-ratings"),
    path("", page.page, name="chat-page"),
    path("widget.js", page.widget_script, name="chat-widget"),
]
