from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.generic import RedirectView

from executions.channels.hooks import hook
from skillengine import health, monitoring
from skills.admin.sites import site
from skills.api import problems, reference
from skills.api.base import route

site.add_pages("skills.admin", "executions.admin")

urlpatterns: list[URLPattern | URLResolver] = [
    path("api/v1/orgs/<slug:org>/", include("executions.api.urls")),  # first: every turn's
    path("chat/<uuid:channel>/", include("executions.channels.web.urls")),
    path("hooks/<uuid:id>/", hook),
    path("hooks/<uuid:id>", hook),  # a service follows no redirect
    path("", RedirectView.as_view(pattern_name="admin:index")),
    path("admin/", include("skillengine.signin.urls")),
    path("admin/", include("skills.admin.account.urls")),
    path("admin/", site.urls),
    re_path(r"^healthz/?$", health.healthz),
    re_path(r"^readyz/?$", health.readyz),
    re_path(r"^metrics/?$", monitoring.scrape),
    path("api/v1/orgs/<slug:org>/", include("skills.api.urls")),
    *route("api/schema/", reference.SchemaView, "api-schema"),
    *route("api/docs/", reference.DocsView, "api-docs"),
    re_path(r"^api(?:/|$)", problems.unknown_route),
]

handler400 = problems.bad_request
handler500 = problems.server_error
