"""The authoring routes, below an organization's address."""

from skills.api import (
    article_imports,
    articles,
    import_export,
    model_connections,
    reviews,
    saved_tests,
    skills,
    specialists,
    tools,
    versions,
)
from skills.api.base import route

_SPECIALIST = "specialists/<slug:specialist>/"
_SKILL = f"{_SPECIALIST}skills/<slug:slug>/"
_REVIEW = f"{_SPECIALIST}reviews/<uuid:review>/"

urlpatterns = [
    *route("specialists/", specialists.SpecialistsView, "api-specialists"),
    *route(_SPECIALIST, specialists.OneSpecialistView, "api-specialist"),
    *route("tools/", tools.ToolsView, "api-tools"),
    *route("tools/<slug:name>/", tools.OneToolView, "api-tool"),
    *route("tools/<slug:name>/rotate-secret/", tools.RotateSecretView, "api-rotate-secret"),
    *route("models/", model_connections.ModelsView, "api-models"),
    *route("models/<slug:name>/", model_connections.OneModelView, "api-model"),
    *route(f"{_SPECIALIST}skills/", skills.SkillsView, "api-skills"),
    *route(_SKILL, skills.OneSkillView, "api-skill"),
    *route(f"{_SKILL}publish/", skills.PublishView, "api-publish"),
    *route(f"{_SKILL}unpublish/", skills.UnpublishView, "api-unpublish"),
    *route(f"{_SKILL}toggle/", skills.ToggleView, "api-toggle"),
    *route(f"{_SKILL}versions/", versions.VersionsView, "api-versions"),
    *route(f"{_SKILL}versions/<int:number>/", versions.OneVersionView, "api-version"),
    *route(f"{_SKILL}reviews/", reviews.SkillReviewsView, "api-skill-reviews"),
    *route(f"{_SPECIALIST}reviews/", reviews.ReviewsView, "api-reviews"),
    *route(_REVIEW, reviews.OneReviewView, "api-review"),
    *route(f"{_REVIEW}approve/", reviews.ApproveView, "api-approve"),
    *route(f"{_REVIEW}reject/", reviews.RejectView, "api-reject"),
    *route(f"{_REVIEW}withdraw/", reviews.WithdrawView, "api-withdraw"),
    *route(f"{_SPECIALIST}import/", import_export.ImportView, "api-import"),
    *route(f"{_SPECIALIST}export/", import_export.ExportView, "api-export"),
    *route(
        f"{_SPECIALIST}articles/import/", article_imports.ImportArticlesView, "api-import-articles"
    ),
    *route(f"{_SPECIALIST}tests/", saved_tests.TestsView, "api-tests"),
    *route(f"{_SPECIALIST}tests/run/", saved_tests.RunTestsView, "api-run-tests"),
    *route(f"{_SPECIALIST}tests/<uuid:test>/", saved_tests.OneTestView, "api-test"),
    *route(f"{_SPECIALIST}articles/", articles.ArticlesView, "api-articles"),
    *route(f"{_SPECIALIST}articles/search/", articles.SearchView, "api-search-articles"),
    *route(f"{_SPECIALIST}articles/<uuid:article>/", articles.OneArticleView, "api-article"),
    *route("versions/<str:source_ref>/", versions.SourceRefView, "api-source-ref"),
]
