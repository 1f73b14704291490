"""A specialist's skills, tests and articles as a `SkillSet`, for a format to write."""

from typing import Any

from skills.actions.articles import spec_of
from skills.import_export.skill_set import PortableArticle, PortableSkill, PortableTest, SkillSet
from skills.models import SavedTest, Skill, Specialist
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
    return SkillSet(
        [
            _portable(skill, drafts, language)
            for skill in sorted(skills, key=lambda each: each.slug)
        ],
        tests=[
            PortableTest(test.name, _script(test)) for test in specialist.tests.order_by("name")
        ],
        articles=[
            PortableArticle(article.source_key, spec_of(article), is_whole=True)
            for article in specialist.articles.all()
        ],
    )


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
