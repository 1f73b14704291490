from allauth.mfa.models import Authenticator
from django.contrib.auth.models import User


def clear_second_step(user: User) -> bool:
    """Forget their authenticator app and recovery codes. Whether they had any."""
    deleted, _ = Authenticator.objects.filter(user=user).delete()
    return bool(deleted)
