"""What matching by meaning keeps, so that workers share it. All of it can be made again."""

from django.db import models

from skills.models.specialist import Specialist
from skills.models.tenancy import TenantModel


class Vector(TenantModel):
    """A text as a model reads it."""

    encoder = models.CharField(max_length=64)
    digest = models.CharField(max_length=64)  # of the text
    data = models.BinaryField()  # little-endian 32-bit floats

    class Meta:
        abstract = True


class StoredVector(Vector):
    specialist = models.ForeignKey(
        Specialist, models.CASCADE, related_name="vectors", db_index=False
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["specialist", "digest", "encoder"], name="one_vector_per_text"
            )
        ]


class StoredFit(TenantModel):
    specialist = models.ForeignKey(Specialist, models.CASCADE, related_name="fits", db_index=False)
    encoder = models.CharField(max_length=64, blank=True)
    digest = models.CharField(max_length=64)  # of the rows
    data = models.BinaryField()  # NumPy arrays, never pickles
    is_served = models.BooleanField(default=False)  # the others are of drafts, or were served
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["specialist", "digest", "encoder"], name="one_fit_per_rows"
            )
        ]
