"""allauth's OpenID Connect client, with a nonce, HTTPS only, and the guard on its requests."""

import secrets
import threading
from hashlib import sha256
from io import BytesIO
from typing import Any, cast

import httpx
import requests
from allauth.socialaccount.models import SocialApp, SocialLogin
from allauth.socialaccount.providers.openid_connect.provider import OpenIDConnectProvider
from allauth.socialaccount.providers.openid_connect.views import OpenIDConnectOAuth2Adapter
from cachetools import TTLCache, cached
from django.conf import settings
from django.http import Http404, HttpRequest
from django.urls import reverse
from requests.adapters import BaseAdapter

from skillengine.environment import OidcProvider, is_encrypted_or_local
from skillengine.signin.identities import provider_id
from skills.models.plain_sql import release_connection
from skills.tools.transports import open_response

_NONCE = "oidc_nonce"
_SECONDS_TO_WAIT = 10


class ProviderFault(Exception):
    """Its text is ours, and so may be logged."""


class GuardedAdapter(BaseAdapter):
    """allauth's requests leave as tools' do: past the guard, and through the outbound proxy."""

    def send(self, request: requests.PreparedRequest, *args: Any, **kwargs: Any) -> Any:
        _require_https(url := request.url or "")
        outgoing = httpx.Request(
            request.method or "GET",
            url,
            headers={name: str(value) for name, value in request.headers.items()},
            content=cast(str | None, request.body),  # a form, or nothing
            extensions={"timeout": httpx.Timeout(_SECONDS_TO_WAIT).as_dict()},
        )
        release_connection()
        response = requests.Response()
        with open_response(outgoing) as answer:
            response.status_code, response.raw = answer.status_code, BytesIO(answer.read())
            # Without Location, so that no redirect carries the client's secret elsewhere.
            response.headers["Content-Type"] = answer.headers.get("Content-Type", "")
        return response

    def close(self) -> None:
        pass


def guarded_session() -> requests.Session:
    session = requests.Session()
    session.trust_env = False
    for scheme in ("http://", "https://"):
        session.mount(scheme, GuardedAdapter())
    return session


class Provider(OpenIDConnectProvider):
    def __init__(self, request: HttpRequest) -> None:
        oidc = configured_provider()
        app = SocialApp(  # never saved, so the database holds no client secret
            provider=self.id,
            provider_id=provider_id(),
            client_id=oidc.client_id,
            secret=oidc.client_secret,
            settings={"oauth_pkce_enabled": True},
        )
        super().__init__(request, app)

    def get_oauth2_adapter(self, request: HttpRequest) -> "Client":
        return Client(request, self.app.provider_id)

    def get_auth_params(self) -> dict[str, str]:
        return {"nonce": self.request.session.setdefault(_NONCE, secrets.token_urlsafe())}

    def extract_uid(self, data: dict[str, Any]) -> str:
        """Hashed, as a `sub` may be longer than allauth's column."""
        return sha256(data["id_token"]["sub"].encode()).hexdigest()

    def extract_extra_data(self, data: dict[str, Any]) -> dict[str, Any]:
        """No claim is stored. This is where allauth shows them all, so they are checked here."""
        token, nonce = data["id_token"], self.request.session.pop(_NONCE, None)
        if nonce is None or token.get("nonce") != nonce:
            raise ProviderFault("Its ID token has the wrong nonce.")
        if data["userinfo"]["sub"] != token["sub"]:
            raise ProviderFault("Its ID token and its userinfo are of different people.")
        return {}


class Client(OpenIDConnectOAuth2Adapter):
    def get_provider(self) -> Provider:
        return Provider(self.request)

    @property
    def openid_config(self) -> dict[str, Any]:
        return discover(configured_provider().issuer)

    @property
    def basic_auth(self) -> bool:
        """The standard's default, for a provider that lists no methods."""
        methods = self.openid_config.get("token_endpoint_auth_methods_supported", [])
        return "client_secret_post" not in methods

    def get_callback_url(self, request: HttpRequest, app: SocialApp) -> str:
        return request.build_absolute_uri(reverse("sso_callback"))


def configured_provider() -> OidcProvider:
    if settings.SKILLENGINE_OIDC is None:
        raise Http404
    return settings.SKILLENGINE_OIDC


def suggested_username(login: SocialLogin) -> str:
    return str(login.user.username or login.user.email.partition("@")[0])


@cached(TTLCache[Any, Any](1, ttl=300), lock=threading.Lock())
def discover(issuer: str) -> dict[str, Any]:
    with guarded_session() as session:
        response = session.get(f"{issuer}/.well-known/openid-configuration")
    if response.status_code != 200:
        raise ProviderFault(f"Its discovery document answered {response.status_code}.")
    configuration: dict[str, Any] = response.json()
    if configuration["issuer"].rstrip("/") != issuer:
        raise ProviderFault("Its discovery document has another issuer than is set.")
    _require_https(configuration["authorization_endpoint"])
    return configuration


def _require_https(url: str) -> None:
    """allauth checks no signature on the ID token that it fetches, so TLS is the proof."""
    if not is_encrypted_or_local(url):
        raise ProviderFault("One of its endpoints does not use HTTPS.")
