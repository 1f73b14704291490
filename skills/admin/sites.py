"""The admin is for members. Being Django's staff or superuser counts for nothing."""

from uuid import UUID

from django.contrib.admin import AdminSite
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest
from django.urls import URLPattern, URLResolver

from skills.models import Membership
from skills.roles import Actor

# They look rows up by Django's own rules, past the scoping of ScopedAdmin.
_UNSCOPED_VIEWS = ("autocomplete", "view_on_site")


def actors(request: HttpRequest) -> dict[UUID, Actor]:
    """The user in each of their organizations, read once a request."""
    if not hasattr(request, "actors"):
        memberships = Membership.across_organizations.select_related("user")
        mine = memberships.filter(user=request.user) if request.user.is_authenticated else []
        vars(request)["actors"] = {each.organization_id: each.actor for each in mine}
    return dict(vars(request)["actors"])


class MemberLoginForm(AuthenticationForm):
    def confirm_login_allowed(self, user: User) -> None:
        super().confirm_login_allowed(user)
        if not Membership.across_organizations.filter(user=user).exists():
            raise ValidationError("You are not a member of any organization. Ask an owner.")


class MemberSite(AdminSite):
    site_header = site_title = "Skill Engine"
    index_title = "Admin"
    index_template = "admin/home.html"
    site_url = None
    login_form = MemberLoginForm

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active and bool(actors(request))

    def get_urls(self) -> list[URLPattern | URLResolver]:
        urls = super().get_urls()
        return [url for url in urls if getattr(url, "name", None) not in _UNSCOPED_VIEWS]


site = MemberSite()
site.disable_action("delete_selected")
