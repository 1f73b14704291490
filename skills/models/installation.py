from django.db import models


class Installation(models.Model):
    """One row, by which a server tells whether its secret key fits this database."""

    sealed_proof = models.TextField()

    def __str__(self) -> str:
        return "installation"
