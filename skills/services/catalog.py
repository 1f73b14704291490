"""What the engine knows of a specialist: its settings, live skills and bound tools."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property

from skills.services.classifying import reads_classification
from skills.services.definition import Definition
from skills.services.errors import Unavailable
from skills.services.flow.tool_calls import BoundTool
from skills.services.knowledge import Knowledge
from skills.services.matcher import Matcher
from skills.services.matcher.keywords import KeywordMatcher
from skills.services.matcher.meaning.encoder import Encoder
from skills.services.settings import SpecialistSettings


@dataclass(frozen=True)
class SkillVersion:
    id: str  # the skill's
    slug: str
    version: int
    version_id: str
    definition: Definition

    @property
    def source_ref(self) -> str:
        return f"{self.id}:{self.version}"


@dataclass(frozen=True)
class LiveSkill(SkillVersion):
    published_at: datetime


@dataclass(frozen=True)
class Catalog:
    settings: SpecialistSettings
    skills: Mapping[str, LiveSkill]
    matcher: Matcher
    tools: Mapping[str, BoundTool] = field(default_factory=dict)
    broken: frozenset[str] = frozenset()  # ids of live skills whose version no longer parses
    meaning: Matcher | None = None  # if any skill has examples
    encoder: Encoder | None = None  # the model that it matches with
    knowledge: Knowledge | None = None  # if it has articles
    is_meaning_broken: bool = False  # they have, but their fit could not be loaded
    failed: bool = False  # the skills could not be loaded, so nothing is known of them

    @classmethod
    def build(
        cls,
        settings: SpecialistSettings,
        skills: Iterable[LiveSkill] = (),
        tools: Iterable[BoundTool] = (),
        broken: Iterable[str] = (),
        failed: bool = False,
    ) -> "Catalog":
        by_id = {skill.id: skill for skill in skills}
        matcher = KeywordMatcher({id_: skill.definition.trigger for id_, skill in by_id.items()})
        offers = {tool.name: tool for tool in tools}
        return cls(settings, by_id, matcher, offers, frozenset(broken), failed=failed)

    def require_loaded(self) -> None:
        if self.failed:
            raise Unavailable("The specialist could not be loaded. Try again.")

    def with_guidance_on(self) -> "Catalog":
        settings = self.settings.model_copy(update={"prompt_assembler_enabled": True})
        return replace(self, settings=settings)

    @cached_property
    def without_host(self) -> "Catalog":
        """For a channel, where a prompt would have no one to answer it."""
        return replace(self, settings=self.settings.without_host)

    def is_live(self, skill_id: str) -> bool:
        return skill_id in self.skills or skill_id in self.broken

    def owners_of(self, term: str) -> list[str]:
        """The slugs of the live skills that have a normalised term."""
        return self._owners.get(term, [])

    @cached_property
    def reads_classification(self) -> bool:
        return reads_classification(self.settings, [s.definition for s in self.skills.values()])

    @cached_property
    def intents(self) -> list[str]:
        """Those that live skills and rules name."""
        definitions = [skill.definition for skill in self.skills.values()]
        rules = self.settings.escalation_rules + [
            r for d in definitions for r in d.escalation_rules
        ]
        named = [each.trigger.intents for each in definitions] + [rule.intents for rule in rules]
        return sorted({intent for intents in named for intent in intents})

    @cached_property
    def _owners(self) -> dict[str, list[str]]:
        owners = defaultdict(list)
        for skill in sorted(self.skills.values(), key=lambda skill: skill.slug):
            for term in skill.definition.trigger.terms:
                owners[term].append(skill.slug)
        return dict(owners)
