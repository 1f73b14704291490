"""A specialist's skills, tests, articles and setup as a `SkillSet`, for a format to write."""

from math import inf
from typing import Any

from skills.actions.articles import spec_of
from skills.import_export.skill_set import (
    PortableArticle,
    PortableSkill,
    PortableTest,
    Setup,
    SkillSet,
)
from skills.import_export.tools import BundledTool, without_credentials
from skills.models import SavedTest, Skill, Specialist, Tool
from skills.models.tenancy import find
from skills.roles import Ability, Actor
from skills.services.definition.draft_language import with_explicit_language
from skills.services.errors import Invalid
from skills.services.saved_tests.spec import Script
from skills.services.validation.parsing import parse


def export_skills(actor: Actor, specialist: Specialist, *, drafts: bool = False) -> SkillSet:
    """By slug: the published skills, switched on or off, or else every skill's draft."""
    actor.require(Ability.READ)
    specialist = find(Specialist.objects.of(actor.organization_id), pk=specialist.pk)
    skills = specialist.skills.filter(archived_at=None)
    if not drafts:
        skills = skills.exclude(published=None).select_related("published")
    language = specialist.settings.default_language
    by_slug = sorted(skills, key=lambda skill: skill.slug)
    articles = list(specialist.articles.order_by("-updated_at", "id"))  # as the index has them
    return SkillSet(
        [_portable(skill, drafts, language) for skill in by_slug],
        tests=[
            PortableTest(test.name, _script(test)) for test in specialist.tests.order_by("name")
        ],
        articles=[
            PortableArticle(article.source_key, spec_of(article), is_whole=True)
            for article in articles
        ],
        setup=_setup(specialist),
        skill_order=[skill.slug for skill in sorted(by_slug, key=_age)],
        article_order=[article.source_key for article in articles],
    )


def bundled_tool(tool: Tool) -> BundledTool:
    url, secret_names = without_credentials(tool.url)
    own: dict[str, Any] = {"url": url, "secret_query_names": secret_names}
    stored = {name: getattr(tool, name) for name in BundledTool.model_fields if name not in own}
    return BundledTool.model_construct(**stored, **own)


def _setup(specialist: Specialist) -> Setup:
    """Defaults are written out, so that they replace what the other specialist has set."""
    names = [*specialist.tool_names, specialist.hand_over_tool_name]
    tools = Tool.objects.of(specialist.organization_id).filter(name__in=names)
    bundled = sorted(map(bundled_tool, tools), key=lambda tool: tool.name)
    return Setup(specialist.settings.model_dump(mode="json"), bundled)


def _age(skill: Skill) -> float:
    """As the ranker has it. A draft that is not published would be the newest."""
    return -skill.published_at.timestamp() if skill.published_id and skill.published_at else -inf


def _portable(skill: Skill, drafts: bool, language: str) -> PortableSkill:
    definition = _definition(skill, drafts)
    has_plain_texts = drafts and with_explicit_language(definition, language) != definition
    named = language if has_plain_texts else None  # otherwise each text names its own
    return PortableSkill(skill.slug, definition, skill.enabled, skill.slug, language=named)


def _script(test: SavedTest) -> dict[str, Any]:
    try:
        return parse(Script, test.script).written()
    except Invalid as error:
        raise Invalid.at("", f'The test "{test.name}" is damaged: {error}') from None


def _definition(skill: Skill, drafts: bool) -> dict[str, Any]:
    """An export that left a damaged skill out would pass for a whole one."""
    try:
        if not drafts and skill.published:
            return skill.published.read().expanded()
        if not isinstance(skill.draft, dict):
            raise Invalid.at("", "Its draft is not an object.")
    except Invalid as error:
        raise Invalid.at("", f'The skill "{skill.slug}" is damaged: {error}') from None
    return skill.draft
