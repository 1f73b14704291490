"""The schema and its browser. They describe the product, not a tenant, so they need no key."""

from django.http import HttpResponse
from django.shortcuts import render
from drf_spectacular.renderers import (
    OpenApiJsonRenderer,
    OpenApiJsonRenderer2,
    OpenApiYamlRenderer,
    OpenApiYamlRenderer2,
)
from drf_spectacular.views import SpectacularAPIView
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.request import Request
from rest_framework.views import APIView


class SchemaView(SpectacularAPIView):
    """JSON, or YAML with `?format=yaml`."""

    authentication_classes = ()
    content_negotiation_class = DefaultContentNegotiation
    renderer_classes = [
        OpenApiJsonRenderer2,
        OpenApiJsonRenderer,
        OpenApiYamlRenderer,
        OpenApiYamlRenderer2,
    ]


class DocsView(APIView):
    authentication_classes = ()
    schema = None

    def get(self, request: Request) -> HttpResponse:
        return render(request._request, "api/docs.html")
