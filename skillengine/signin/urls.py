"""Only these of allauth's pages are served: none that signs up, or that handles e-mail."""

from typing import Any

from allauth.account.middleware import AccountMiddleware
from allauth.core.exceptions import ImmediateHttpResponse, ReauthenticationRequired
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache


def _page(route: str, view: str, name: str) -> URLPattern:
    """Imported when first asked for, and run inside allauth's middleware: no other route pays."""

    def respond(request: HttpRequest) -> HttpResponse:
        try:
            response: HttpResponse = import_string(f"{__package__}.{view}").as_view()(request)
        except (ImmediateHttpResponse, ReauthenticationRequired) as interruption:
            response = middleware.process_exception(request, interruption)
        return response.render() if isinstance(response, TemplateResponse) else response

    middleware: Any = AccountMiddleware(respond)
    pattern: URLPattern = path(route, never_cache(middleware), name=name)
    return pattern


urlpatterns = [
    _page("login/", "login.LoginPage", "account_login"),
    _page("login/again/", "login.LoginAgainPage", "login_again"),
    _page("login/code/", "login.CodePage", "mfa_authenticate"),
    _page("login/sso/", "sso.StartPage", "sso_start"),
    _page("login/sso/callback/", "sso.CallbackPage", "sso_callback"),
    _page("sign-in/", "account.OverviewPage", "mfa_index"),
    _page("sign-in/two-step/on/", "account.SetUpPage", "mfa_activate_totp"),
    _page("sign-in/two-step/off/", "account.TurnOffPage", "mfa_deactivate_totp"),
    _page("sign-in/recovery-codes/", "account.RecoveryCodesPage", "mfa_view_recovery_codes"),
    _page("sign-in/recovery-codes/new/", "account.NewCodesPage", "mfa_generate_recovery_codes"),
    _page("sign-in/sso/connect/", "sso.ConnectPage", "sso_connect"),
    _page("sign-in/sso/disconnect/", "sso.DisconnectPage", "sso_disconnect"),
]
