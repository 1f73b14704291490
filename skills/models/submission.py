from django.db import models


class Submission(models.Model):
    """A form that was sent to the admin lately, and its answer, for a second click to be given."""

    digest = models.CharField(primary_key=True, max_length=64)
    sealed_answer = models.TextField(blank=True)  # empty while the first click is being served
    created_at = models.DateTimeField(auto_now_add=True, db_index=True)

    def __str__(self) -> str:
        return self.digest
