from django import template
from django.conf import settings

register = template.Library()


@register.simple_tag
def sso_name() -> str:
    """What people call the single sign-on. Empty if there is none."""
    return settings.SKILLENGINE_OIDC.name if settings.SKILLENGINE_OIDC else ""
