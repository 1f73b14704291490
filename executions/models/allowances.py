from django.db import models


class Allowance(models.Model):
    """What a web chat, or one of its visitors or addresses, has used of its rate limit."""

    name = models.CharField(primary_key=True, max_length=16)  # a keyed hash
    refilled_at = models.FloatField()  # in seconds, on the database's clock

    def __str__(self) -> str:
        return self.name
