"""A specialist's articles, and the index by which they are searched."""

from django.db import models
from django.utils import timezone

from skills.models.fields import JSONTextField
from skills.models.specialist import Specialist
from skills.models.tenancy import TenantModel
from skills.services import limits


class Article(TenantModel):
    specialist = models.ForeignKey(
        Specialist, models.CASCADE, related_name="articles", db_index=False
    )
    # How an import finds it again. An article that was not imported has its own id here.
    source_key = models.CharField(max_length=limits.ARTICLE_KEY_CHARS)
    title = models.CharField(max_length=limits.ARTICLE_TITLE_CHARS)
    text = models.TextField()  # Markdown
    url = models.TextField(blank=True)
    language = models.CharField(max_length=35, blank=True)
    questions = JSONTextField(default=list)  # other ways to ask
    enabled = models.BooleanField(default=True)
    revision = models.PositiveIntegerField(default=1)
    passage_count = models.PositiveIntegerField(default=0)  # as `limits.PASSAGES` counts them
    created_at = models.DateTimeField(auto_now_add=True)
    updated_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["specialist", "source_key"], name="one_article_per_key")
        ]

    def __str__(self) -> str:
        return self.title[: limits.NAME_CHARS]


class StoredIndex(TenantModel):
    """What workers search. It is made from the enabled articles, and can be made again."""

    specialist = models.OneToOneField(Specialist, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)  # of the articles' ids and revisions
    encoder = models.CharField(max_length=64, blank=True)
    wants_multilingual = models.BooleanField(default=False)
    # Of the texts that the encoder can read, how many have their vectors.
    encoded = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    data = models.BinaryField()  # NumPy arrays, never pickles

    class Meta:
        verbose_name_plural = "stored indexes"


def stored_index(specialist: Specialist) -> models.QuerySet[StoredIndex]:
    return StoredIndex.objects.of(specialist.organization_id).filter(specialist=specialist)
