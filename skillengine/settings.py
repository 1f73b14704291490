from datetime import timedelta
from pathlib import Path

from skillengine import environment, example_shop, logs, storage

_PACKAGE = Path(__file__).parent
_variables = environment.read()  # in lower case, or the debug page would show its secrets

SKILLENGINE_DATA_DIR = storage.data_dir()
SKILLENGINE_MODEL = _variables.model
SKILLENGINE_CACHE_MB = _variables.cache_mb
SKILLENGINE_PYTHON_TOOLS = {**example_shop.PYTHON_TOOLS, **_variables.python_tools}
SKILLENGINE_TOOL_ALLOW = _variables.tool_allow
SKILLENGINE_OUTBOUND_PROXY = environment.outbound_proxy(_variables)
SKILLENGINE_PUBLIC_URL = _variables.public_url
SKILLENGINE_LIKELY_URL = environment.likely_url(_variables)
SKILLENGINE_RATE_LIMIT = _variables.rate_limit
SKILLENGINE_METRICS_TOKEN = _variables.metrics_token

DEBUG = _variables.debug
SECRET_KEY = storage.secret_key(SKILLENGINE_DATA_DIR)
SECRET_KEY_FALLBACKS = _variables.secret_key_fallbacks
ALLOWED_HOSTS = environment.allowed_hosts(_variables)
DATABASES = {"default": storage.database(SKILLENGINE_DATA_DIR)}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

INSTALLED_APPS = [
    "skillengine",
    "executions",
    "skills",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "allauth",
    "skillengine.signin.apps.AccountWithoutMiddleware",
    "allauth.mfa",
    "allauth.socialaccount",
    "axes",
    "django_htmx",
    "rest_framework",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "skillengine.monitoring.RequestMiddleware",
    "skillengine.whole_body.WholeBodyMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "skillengine.cookieless.CookielessRoutesMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "skills.signin.sessions.SecondStepMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "csp.middleware.CSPMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "skillengine.urls"
WSGI_APPLICATION = "skillengine.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # Inside the package once installed, beside it in a checkout.
        "DIRS": [
            _PACKAGE / "templates"
            if (_PACKAGE / "templates").is_dir()
            else _PACKAGE.parent / "templates"
        ],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.static", "skills.templatetags.pages"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "img-src": ["'self'", "data:"],
        "object-src": ["'none'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
    }
}

AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# Not by address alone: a whole office may have the same one.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "skills.signin.guessing.lockout_name"
# Masked in what is kept of the form and the query. `next` may hold a thread's name or a search.
AXES_SENSITIVE_PARAMETERS = ["username", "ip_address", "next", "csrfmiddlewaretoken"]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "signin/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
CSRF_FAILURE_VIEW = "skills.admin.stale_login.refuse"
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"
LOGOUT_REDIRECT_URL = "admin:login"

ACCOUNT_ADAPTER = "skillengine.signin.adapters.AccountAdapter"
ACCOUNT_AUTHENTICATED_LOGIN_REDIRECTS = False  # `LoginPage` decides
ACCOUNT_EMAIL_VERIFICATION = "none"
ACCOUNT_RATE_LIMITS = MFA_RATE_LIMITS = False  # each worker would count alone; axes does it
# allauth's memory of used codes would be each worker's own, too. `signin/codes.py` stores them.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.dummy.DummyCache"}}
ACCOUNT_SESSION_REMEMBER = True
MFA_ADAPTER = "skillengine.signin.adapters.MFAAdapter"
MFA_RECOVERY_CODES_SHOW_ONCE = True
MFA_TOTP_ISSUER = "Skill Engine"
MFA_TOTP_TOLERANCE = 1
SOCIALACCOUNT_ADAPTER = "skillengine.signin.sso.SocialAdapter"
SKILLENGINE_OIDC = environment.oidc(_variables)

SKILLENGINE_SENDS_MAIL = bool(_variables.smtp_host)
EMAIL_HOST = _variables.smtp_host
EMAIL_PORT = _variables.smtp_port or environment.SMTP_PORTS[_variables.smtp_security]
EMAIL_HOST_USER = _variables.smtp_username
EMAIL_HOST_PASSWORD = _variables.smtp_password
EMAIL_USE_TLS = _variables.smtp_security == "starttls"
EMAIL_USE_SSL = _variables.smtp_security == "tls"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = _variables.mail_from

AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]

if _variables.behind_tls_proxy:
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^(healthz|readyz|metrics)/?$"]  # asked of each machine directly
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # Joining browsers' preload list takes months to undo, so it is for the domain's owner to ask.
    SILENCED_SYSTEM_CHECKS = ["security.W021"]
    AXES_CLIENT_IP_CALLABLE = "skillengine.proxy.client_address"

TIME_ZONE = "UTC"
USE_I18N = False

# Served from the installed apps, so there is no collectstatic step.
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True

LOGGING = logs.configuration(_variables.log_format, _variables.log_level.upper(), verbatim=DEBUG)

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "skills.api.authentication.KeyAuthentication",
        "skills.api.authentication.SessionAuthentication",
    ],
    # OrganizationView checks roles itself; nothing else is served but the schema.
    "DEFAULT_PERMISSION_CLASSES": [],
    "DEFAULT_THROTTLE_CLASSES": ["skills.api.throttling.KeyThrottle"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["skills.api.wire.PydanticRenderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "skills.api.wire.FirstRenderer",
    "DEFAULT_SCHEMA_CLASS": "skills.api.schema.AutoSchema",
    "EXCEPTION_HANDLER": "skills.api.problems.handle_exception",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Skill Engine",
    "DESCRIPTION": "Scripted flows, hand-overs and guidance for a support bot.",
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SERVE_INCLUDE_SCHEMA": False,
    "COMPONENT_SPLIT_PATCH": False,
    "PREPROCESSING_HOOKS": ["skills.api.schema.with_last_slash"],
    "POSTPROCESSING_HOOKS": [],
    "APPEND_COMPONENTS": {"securitySchemes": {"visitor": {"type": "http", "scheme": "bearer"}}},
}
