from collections.abc import Collection
from typing import Annotated, Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, extend_schema
from pydantic import BaseModel, Field
from rest_framework.request import Request
from rest_framework.response import Response

from skills.actions.audit import record_export
from skills.actions.exporting import export_skills
from skills.actions.importing.applying import import_skills
from skills.actions.importing.plan import OUTCOMES
from skills.api.base import SpecialistView
from skills.import_export.bundle import BundledArticle, TieOrder
from skills.import_export.file_transfer import download, refuse_other_fields, uploaded_files
from skills.import_export.formats import EXPORTS
from skills.import_export.large_imports import read_safely
from skills.import_export.reading import read
from skills.import_export.tools import BundledTool
from skills.services import limits
from skills.services.errors import Invalid, Problem
from skills.services.saved_tests.spec import NamedScript

FILE_FORM = {
    "type": "object",
    "properties": {
        "file": {"type": "string", "format": "binary", "maxLength": limits.IMPORT_BYTES}
    },
    "required": ["file"],
}
_FORCE = "Even if that overwrites or publishes someone's work, or breaks saved tests."
_SETTINGS = "Take the file's settings and tools. Left out, a specialist with no skills takes them."
_FLAGS = {"true": True, "false": False}


class ArticleTitles(BaseModel):
    """The titles of the articles in the file, by what became of them."""

    created: list[str]
    updated: list[str]
    unchanged: list[str]


class ToolNames(BaseModel):
    created: list[str]
    updated: list[str]


class ImportReport(BaseModel):
    """The slugs of the skills in the file, by what became of them."""

    created: list[str]
    updated: list[str]
    unchanged: list[str]
    articles: ArticleTitles
    settings: Annotated[list[str], Field(description="The names of those that changed.")]
    tools: ToolNames
    signing_secrets: Annotated[
        dict[str, str], Field(description="Of new tools, by name. They are never shown again.")
    ]
    warnings: list[Problem]


class BundledSkill(BaseModel):
    slug: str
    enabled: bool
    language: Annotated[str, Field(description="Of plain-string texts, if it has any.")] = ""
    definition: dict[str, Any]


class Bundle(BaseModel):
    format: int
    settings: dict[str, Any]
    tools: list[BundledTool] = []
    tie_order: TieOrder = TieOrder()
    skills: list[BundledSkill]
    tests: list[NamedScript] = []
    articles: list[BundledArticle] = []


@extend_schema(tags=["skills"])
class ImportView(SpecialistView):
    def query_parameters(self) -> Collection[str]:
        return ("publish", "force", "dry_run", "settings")

    @extend_schema(
        operation_id="import_skills",
        parameters=[
            OpenApiParameter("publish", bool, description="Publish the skills too."),
            OpenApiParameter("settings", bool, description=_SETTINGS),
            OpenApiParameter("force", bool, description=_FORCE),
            OpenApiParameter("dry_run", bool, description="Answer the same, and change nothing."),
        ],
        request={"multipart/form-data": FILE_FORM},
        responses=ImportReport,
    )
    def post(self, request: Request, **path: str) -> Response:
        """Make drafts of the skills in a file, and save its articles: all of them, or none."""
        publish, dry_run = _flag(request, "publish"), _flag(request, "dry_run")
        form = request._request
        files = uploaded_files(form)
        refuse_other_fields(form)
        plan = import_skills(
            self.actor,
            self.specialist,
            read_safely(read, files),
            publish=publish,
            take_settings=_flag(request, "settings")
            if "settings" in request.query_params
            else None,
            force=_flag(request, "force"),
            dry_run=dry_run,
        )
        slugs = {outcome: plan.slugs(outcome) for outcome in OUTCOMES}
        titles = ArticleTitles(**{outcome: plan.titles(outcome) for outcome in OUTCOMES})
        tools = plan.setup.tools.changes if plan.setup.is_taken else []
        report = ImportReport(
            **slugs,
            articles=titles,
            settings=list(plan.setup.settings) if plan.setup.is_taken else [],
            tools=ToolNames(
                created=[tool.name for tool in tools if tool.is_new],
                updated=[tool.name for tool in tools if not tool.is_new],
            ),
            signing_secrets=plan.signing_secrets,
            warnings=plan.warnings,
        )
        return Response(report)


@extend_schema(tags=["skills"])
class ExportView(SpecialistView):
    def query_parameters(self) -> Collection[str]:
        return ("drafts", "format")

    @extend_schema(
        operation_id="export_skills",
        parameters=[
            OpenApiParameter("drafts", bool, description="Every skill's draft instead."),
            OpenApiParameter("format", enum=list(EXPORTS), default="json"),
        ],
        responses={
            (200, "application/json"): Bundle,
            (200, "application/yaml"): Bundle,
            (200, "text/csv"): OpenApiTypes.STR,
            (200, "application/zip"): OpenApiTypes.BINARY,
        },
    )
    def get(self, request: Request, **path: str) -> HttpResponse:
        """The published skills, articles, settings and tools, as a file that `import` reads."""
        format_ = request.query_params.get("format", "json")
        skill_set = export_skills(self.actor, self.specialist, drafts=_flag(request, "drafts"))
        response = download(skill_set, format_, self.specialist.slug)
        record_export(self.actor, self.specialist, format_)
        return response


def _flag(request: Request, name: str) -> bool:
    value = request.query_params.get(name, "false").lower()
    if value not in _FLAGS:
        raise Invalid.at(name, "This must be true or false.")
    return _FLAGS[value]
