from django.db import transaction

from skills.actions.audit import record
from skills.actions.inputs import valid_name, valid_slug
from skills.models import Organization
from skills.roles import Actor
from skills.services.errors import SlugTaken


@transaction.atomic
def create_organization(slug: str, name: str | None = None) -> Organization:
    """No role allows this, so it takes no actor: it is for the command line."""
    organization, created = Organization.objects.get_or_create(
        slug=valid_slug(slug), defaults={"name": valid_name(name or "") or slug}
    )
    if not created:
        raise SlugTaken(f'There is already an organization "{slug}".')
    record(Actor.command(organization.id), "organization.create", organization, slug=slug)
    return organization
