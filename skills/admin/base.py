"""What every page is built on. It finds the organization and checks the role, for them all."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, ClassVar, TypeVar
from uuid import UUID
from zoneinfo import ZoneInfo

from django.contrib import messages
from django.core import paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.generic import View
from django_htmx.http import HttpResponseClientRedirect

from skills.admin.paging import BoundedPaginator
from skills.admin.sites import memberships, site
from skills.models import Organization, Skill, Specialist
from skills.models.tenancy import TenantModel, find
from skills.roles import Ability, Actor
from skills.services.errors import Invalid, NotFound, Refusal, TwoStepRequired
from skills.signin.sessions import require_second_step

ModelType = TypeVar("ModelType", bound=TenantModel)
P = TypeVar("P", bound=type["Page"])

_PARAMETERS: dict[str, list[str]] = {}  # of each page's address, by the page's name


def page(route: str, name: str) -> Callable[[P], P]:
    """Serve the class at `route`, below the prefix of its kind of page."""

    def register(view: P) -> P:
        pattern = path(view.prefix + route, site.admin_view(view.as_view()), name=name)
        site.pages.append(pattern)
        _PARAMETERS[name] = list(pattern.pattern.converters)
        return view

    return register


class Page(View):
    """A page of one organization. Handlers use `render` or `go_to`, and refuse by raising."""

    prefix: ClassVar[str] = "orgs/<slug:org>/"
    read: ClassVar[Ability] = Ability.READ  # needed for GET
    write: ClassVar[Ability] = Ability.AUTHOR  # needed for every other method
    template: ClassVar[str]
    section: ClassVar[str] = "home"  # of the top bar

    actor: Actor
    organization: Organization

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            self._admit(request)
            self.load()
            with timezone.override(_browsers_time_zone(request)):
                return super().dispatch(request)
        except Refusal as refusal:
            return self._refuse(refusal)

    def load(self) -> None:
        """Find what the address names, from `self.kwargs`."""

    def get(self, request: HttpRequest) -> HttpResponseBase:
        if not hasattr(self, "template"):
            return self.http_method_not_allowed(request)
        return self.render()

    def context(self) -> dict[str, Any]:
        """What the page's own template shows."""
        return {}

    def render(self, template: str = "", status: int = 200, **more: Any) -> HttpResponse:
        """The page's own template with its `context`, or a fragment with just `more`."""
        context = {
            "view": self,
            "organizations": [each.organization for each in memberships(self.request).values()],
            "can": {ability.name.lower(): self.actor.can(ability) for ability in Ability},
            **({} if template else self.context()),
            **more,
        }
        return render(self.request, template or self.template, context, status=status)

    def rows(self, model: type[ModelType]) -> QuerySet[ModelType]:
        return model.objects.of(self.organization.id)

    def paginate(
        self, rows: QuerySet[Any] | Sequence[Any], size: int = 50
    ) -> "paginator.Page[Any]":
        """The page of `rows` that the address asks for."""
        asked = self.request.GET.get("page", "")
        if isinstance(rows, QuerySet):
            return BoundedPaginator(rows, size, asked).get_page(asked)
        return paginator.Paginator(rows, size).get_page(asked)

    def url(self, name: str, /, **parts: object) -> str:
        """A page's address. What is not given is as in this page's own."""
        known = {**self.kwargs, **parts}
        return reverse(f"admin:{name}", kwargs={key: known[key] for key in _PARAMETERS[name]})

    def go_to(self, url: str, done: str = "") -> HttpResponse:
        if done:
            messages.success(self.request, done)
        return HttpResponseClientRedirect(url) if self.is_htmx else redirect(url)

    @property
    def is_htmx(self) -> bool:
        return "HX-Request" in self.request.headers

    def _admit(self, request: HttpRequest) -> None:
        if (membership := memberships(request).get(self.kwargs["org"])) is None:
            raise NotFound("There is no such organization.")
        require_second_step(membership)
        self.actor, self.organization = membership.actor, membership.organization
        self.actor.require(self.read if request.method in ("GET", "HEAD") else self.write)
        if any("\0" in value for _, values in request.GET.lists() for value in values):
            raise Invalid.at("", "An address cannot hold a NUL character.")

    def _refuse(self, refusal: Refusal) -> HttpResponse:
        reasons = reasons_for(refusal)
        if self.is_htmx or self.request.content_type == "application/json":
            body = {"code": refusal.code, "detail": " ".join(reasons)}
            return JsonResponse(body, status=refusal.status)
        if isinstance(refusal, TwoStepRequired):
            return redirect("mfa_index")
        context = {"status": refusal.status, "reasons": reasons}
        return render(self.request, "skills/refused.html", context, status=refusal.status)


class SpecialistPage(Page):
    prefix = f"{Page.prefix}specialists/<slug:specialist>/"

    specialist: Specialist

    def load(self) -> None:
        rows, name = self.rows(Specialist), self.kwargs["specialist"]
        self.specialist = _with_id(rows, name) or find(rows, slug=name)
        self.kwargs["specialist"] = self.specialist.slug


class SkillPage(SpecialistPage):
    """Opened by the skill's slug or id. It links and posts by id, since a slug can be reused."""

    prefix = f"{SpecialistPage.prefix}skills/<slug:skill>/"

    skill: Skill

    def load(self) -> None:
        skills = self.rows(Skill).select_related("specialist", "published")
        self.skill = named_skill(
            skills, self.kwargs["skill"], specialist__slug=self.kwargs["specialist"]
        )
        self.specialist = self.skill.specialist
        self.kwargs |= {"specialist": self.specialist.slug, "skill": str(self.skill.id)}


def named_skill(skills: QuerySet[Skill], name: str, **slug_scope: object) -> Skill:
    """The skill with this id, or else the current one with this slug."""
    skill = _with_id(skills, name) or find(skills, slug=name, archived_at=None, **slug_scope)
    if skill.archived_at:
        raise NotFound("This skill has been archived. Restore it from “Archived skills” to go on.")
    return skill


def _with_id(rows: QuerySet[ModelType], name: str) -> ModelType | None:
    try:
        return rows.filter(pk=UUID(name)).first()
    except ValueError:
        return None


def reasons_for(refusal: Refusal) -> list[str]:
    if isinstance(refusal, Invalid):
        return [problem.message for problem in refusal.problems]
    return [str(refusal)]


def _browsers_time_zone(request: HttpRequest) -> ZoneInfo:
    with suppress(KeyError, ValueError, OSError):
        return ZoneInfo(request.COOKIES["time_zone"])
    return ZoneInfo("UTC")
