"""The admin is for members. Being Django's staff or superuser counts for nothing."""

from collections.abc import Callable
from http import HTTPStatus
from importlib import import_module
from pkgutil import walk_packages
from typing import Any

from django.contrib.admin import AdminSite
from django.contrib.auth.forms import PasswordChangeForm
from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordChangeView
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, URLResolver, reverse

from skills.actions.accounts import record_everywhere
from skills.admin.once import once
from skills.models import Membership
from skills.signin.guessing import guess_in_form

_KEPT_OF_DJANGOS = ("index", "login", "logout", "password_change", "password_change_done")


def memberships(request: HttpRequest) -> dict[str, Membership]:
    """The user's, by the organization's slug, read once a request."""
    if "memberships" not in vars(request):
        rows = Membership.across_organizations.select_related("user", "organization")
        mine = rows.filter(user=request.user) if request.user.is_authenticated else rows.none()
        by_name = mine.order_by("organization__name")
        vars(request)["memberships"] = {each.organization.slug: each for each in by_name}
    return dict(vars(request)["memberships"])


class LimitedPasswordChangeForm(PasswordChangeForm):
    def clean_old_password(self) -> str:
        with guess_in_form("password", self.user):
            return super().clean_old_password()


class MemberSite(AdminSite):
    def __init__(self) -> None:
        super().__init__()
        self.pages: list[URLPattern] = []

    def add_pages(self, *packages: str) -> None:
        """Importing a module adds its pages."""
        for package in packages:
            for module in walk_packages(import_module(package).__path__, f"{package}."):
                import_module(module.name)

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        return super().admin_view(once(view), cacheable)

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active and bool(memberships(request))

    def get_urls(self) -> list[URLPattern | URLResolver]:
        own = [url for url in super().get_urls() if getattr(url, "name", "") in _KEPT_OF_DJANGOS]
        return [*own, *self.pages]

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """Django's page would skip the second step. `skillengine.signin` serves this address."""
        raise Http404

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        done = reverse("admin:password_change_done")
        view = PasswordChangeView.as_view(form_class=LimitedPasswordChangeForm, success_url=done)
        response = view(request)
        if response.status_code == HTTPStatus.FOUND and isinstance(request.user, User):
            record_everywhere(request.user, "member.change_password")
        return response

    def index(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:  # type: ignore[override]
        return redirect("admin:home", org=next(iter(memberships(request))))


site = MemberSite()
