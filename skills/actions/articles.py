"""Writing a specialist's articles. They have no drafts: each change is live when it returns."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from django.db.models import Count, Sum
from django.utils import timezone

from skills.actions.audit import record
from skills.actions.locks import after_unlock, lock, locked_specialist, raise_generation
from skills.catalog.live import catalog_at
from skills.jobs import queue, worker
from skills.models import Article, Specialist
from skills.roles import Actor
from skills.semantic.refitting import reindex
from skills.services import limits
from skills.services.errors import Invalid, StaleRevision
from skills.services.knowledge import Found
from skills.services.knowledge.article import ArticleSpec as ArticleSpec
from skills.services.knowledge.passages import cut
from skills.services.text.language import language_of
from skills.services.validation.cleaning import clean_text

_BATCH = 200


@dataclass(frozen=True)
class Saved:
    created: list[Article] = field(default_factory=list)
    updated: list[Article] = field(default_factory=list)
    unchanged: list[Article] = field(default_factory=list)
    deleted: int = 0


def spec_of(article: Article) -> ArticleSpec:
    return ArticleSpec.model_construct(
        title=article.title,
        text=article.text,
        url=article.url or None,
        language=article.language or None,
        questions=article.questions,
        enabled=article.enabled,
    )


def passage_count(spec: ArticleSpec) -> int:
    return len(cut(spec.title, spec.text)) + len(spec.questions)


def create_article(actor: Actor, specialist: Specialist, spec: ArticleSpec) -> Article:
    with locked_specialist(actor, specialist) as specialist:
        article = _new(specialist, spec, passage_count(spec))
        article.save()
        record(actor, "article.create", article, specialist, generation=_go_live(specialist))
        return article


def update_article(
    actor: Actor, article: Article, spec: ArticleSpec, *, revision: int | None = None
) -> Article:
    """`revision` is the one that the author started from."""
    with locked_specialist(actor, article.specialist) as specialist:
        article = lock(actor, article)
        if dict(spec) != dict(spec_of(article)):
            _require_revision(article, revision)
            _rewrite(article, spec, passage_count(spec))
            record(actor, "article.update", article, specialist, generation=_go_live(specialist))
        return article


def delete_article(actor: Actor, article: Article, *, revision: int | None = None) -> None:
    with locked_specialist(actor, article.specialist) as specialist:
        article = lock(actor, article)
        _require_revision(article, revision)
        specialist.articles.filter(pk=article.pk).delete()
        record(actor, "article.delete", article, specialist, generation=_go_live(specialist))


def save_articles(
    actor: Actor,
    specialist: Specialist,
    specs: Mapping[str, ArticleSpec],
    *,
    delete: Collection[str] = (),
    passage_counts: Mapping[str, int] | None = None,
) -> Saved:
    """Create or update many by their source keys, and `delete` others. It does all or nothing.

    Counting passages is slow, so a caller that holds the lock gives the counts that it made before.
    """
    for key in specs:
        if not 0 < len(key) <= limits.ARTICLE_KEY_CHARS or key != clean_text(key):
            most = limits.ARTICLE_KEY_CHARS
            raise Invalid.at("", f"An article's key must be a text of 1 to {most} characters.")
    _require_room(len(specs), 0)
    passages = passage_counts or {key: passage_count(spec) for key, spec in specs.items()}
    with locked_specialist(actor, specialist) as specialist:
        known = {article.source_key: article for article in specialist.articles.all()}
        gone = [known[key].pk for key in set(delete) if key in known and key not in specs]
        saved = Saved(deleted=len(gone))
        for key, spec in specs.items():
            if (article := known.get(key)) is None:
                saved.created.append(_new(specialist, spec, passages[key], key))
            elif dict(spec) == dict(spec_of(article)):
                saved.unchanged.append(article)
            else:
                _rewrite(article, spec, passages[key])
                saved.updated.append(article)
        specialist.articles.filter(pk__in=gone).delete()
        specialist.articles.bulk_create(saved.created, _BATCH)
        counts = {"created": len(saved.created), "updated": len(saved.updated)}
        if gone or any(counts.values()):
            details = {**counts, "deleted": len(gone), "generation": _go_live(specialist)}
            record(actor, "specialist.import_articles", specialist, specialist, **details)
        return saved


def search(specialist: Specialist, text: str, language: str | None = None) -> Found:
    """What a turn would find. Without `language`, it is told from the text, as in a new thread."""
    specialists = Specialist.objects.of(specialist.organization_id).filter(pk=specialist.pk)
    generation = specialists.values_list("generation", flat=True).get()
    catalog = catalog_at(specialist.organization_id, specialist.id, generation)
    catalog.require_loaded()
    if catalog.knowledge is None:
        return Found()
    default, spoken = catalog.settings.default_language, catalog.settings.languages
    language = language or language_of(text, None, default, spoken, is_in_flow=False)
    return catalog.knowledge.search(text, language)


def _new(specialist: Specialist, spec: ArticleSpec, passages: int, source_key: str = "") -> Article:
    article = Article(organization_id=specialist.organization_id, specialist=specialist)
    article.source_key = source_key or str(article.id)
    _fill(article, spec, passages)
    return article


def _rewrite(article: Article, spec: ArticleSpec, passages: int) -> None:
    _fill(article, spec, passages)
    article.revision += 1
    article.updated_at = timezone.now()
    article.save()


def _fill(article: Article, spec: ArticleSpec, passages: int) -> None:
    article.title, article.text, article.questions = spec.title, spec.text, list(spec.questions)
    article.url, article.language = spec.url or "", spec.language or ""
    article.enabled = spec.enabled
    article.passage_count = passages


def _require_revision(article: Article, revision: int | None) -> None:
    if revision not in (None, article.revision):
        raise StaleRevision("Someone has changed this article since you opened it.")


def _require_room(articles: int, passages: int) -> None:
    if articles > limits.ARTICLES:
        raise Invalid.at("", f"A specialist may have at most {limits.ARTICLES:,} articles.")
    if passages > limits.PASSAGES:
        raise Invalid.at(
            "",
            f"A specialist's articles may have at most {limits.PASSAGES:,} passages and questions "
            f"in all. With this they would have {passages:,}.",
        )


def _go_live(specialist: Specialist) -> int:
    """Returns the new generation. The caller has saved the change, and holds the lock.

    As in a publish, the job is stored with the change, and run as soon as the lock is released.
    """
    _require_room(
        **specialist.articles.aggregate(
            articles=Count("pk"), passages=Sum("passage_count", default=0)
        )
    )
    job = queue.reserve(reindex, specialist)
    after_unlock(lambda: worker.run(job))
    return raise_generation(specialist)
