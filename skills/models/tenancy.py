"""Tenant data fails closed: a query names its organization, or says that it has none."""

from typing import ClassVar, NoReturn, Self, TypeVar
from uuid import UUID, uuid4

from django.db import models

from skills.services.errors import NotFound

M = TypeVar("M", bound=models.Model)


class UnscopedQuery(RuntimeError):
    pass


class TenantManager(models.Manager[M]):
    def of(self, organization_id: UUID) -> models.QuerySet[M]:
        if not isinstance(organization_id, UUID):
            raise UnscopedQuery(f"{organization_id!r} is not the id of an organization.")
        return super().get_queryset().filter(organization_id=organization_id)

    def get_queryset(self) -> NoReturn:
        name = self.model.__name__
        raise UnscopedQuery(f"Use {name}.objects.of(organization_id).")


class TenantModel(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    organization = models.ForeignKey("skills.Organization", models.CASCADE, related_name="+")

    # First, so that Django's own machinery and related managers use it.
    across_organizations: ClassVar[models.Manager[Self]] = models.Manager()
    objects: ClassVar[TenantManager[Self]] = TenantManager()

    class Meta:
        abstract = True


def find(rows: models.QuerySet[M], **lookup: object) -> M:
    try:
        return rows.get(**lookup)
    except rows.model.DoesNotExist:  # type: ignore[attr-defined]
        raise NotFound(f"There is no such {rows.model._meta.verbose_name}.") from None
