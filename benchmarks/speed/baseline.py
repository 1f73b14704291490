"""The least that a stored turn could cost on this stack: a DRF view that commits one insert."""

from django.db import models
from django.urls import path
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from skillengine import urls


class Note(models.Model):
    text = models.TextField()

    class Meta:
        app_label = "baseline"

    def __str__(self) -> str:
        return self.text


class BaselineView(APIView):
    authentication_classes = []

    def post(self, request: Request) -> Response:
        assert isinstance(request.data, dict)
        note = Note._default_manager.create(text=request.data["text"])
        return Response({"reply": note.text})


urlpatterns = [path("baseline/", BaselineView.as_view()), *urls.urlpatterns]
