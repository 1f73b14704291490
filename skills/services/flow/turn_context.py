"""The circumstances of one turn: the message, its language, the time and the settings."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any
from uuid import UUID, uuid5
from zoneinfo import ZoneInfo

from skills.services.answers import Locale
from skills.services.catalog import Catalog, SkillVersion
from skills.services.definition import QuestionStep, Text
from skills.services.flow import filling
from skills.services.flow.formats import Style
from skills.services.flow.opening_hours import Now
from skills.services.flow.paths import Scope
from skills.services.flow.phrases import PHRASES, PhraseName, with_values
from skills.services.flow.run import Run
from skills.services.flow.secret_memory import MessageSecrets, codes_in, found_by
from skills.services.flow.thread import ThreadState
from skills.services.flow.tool_calls import BoundTool
from skills.services.message import Message
from skills.services.settings import SpecialistSettings
from skills.services.text.language import resolve
from skills.services.text.masking import MASK, mask, mask_cards


def phrase_in(settings: SpecialistSettings, language: str, name: PhraseName, **values: str) -> str:
    overrides = settings.phrases.get(name, {})
    written = {each: words for each, words in overrides.items() if words.strip()}
    words = resolve(PHRASES[name] | written, language, settings.default_language)
    return with_values(words, values)


@dataclass(frozen=True)
class TurnContext:
    turn_id: UUID
    message: Message
    language: str
    now: datetime
    settings: SpecialistSettings
    tools: Mapping[str, BoundTool] = field(default_factory=dict)
    secrets: MessageSecrets = field(default_factory=MessageSecrets)
    thread: str | None = None  # its name
    skills: Mapping[str, SkillVersion] = field(default_factory=dict)  # the live ones, by id
    remembered: Mapping[str, Any] = field(default_factory=dict)  # the thread's earlier answers

    @classmethod
    def of(
        cls,
        catalog: Catalog,
        state: ThreadState,
        turn_id: UUID,
        message: Message,
        language: str,
        now: datetime,
        secrets: MessageSecrets,
    ) -> "TurnContext":
        return cls(
            turn_id,
            message,
            language,
            now,
            catalog.settings,
            catalog.tools,
            secrets,
            thread=state.name,
            skills=catalog.skills,
            remembered=state.memory.answers,
        )

    def flow(self, slug: str) -> SkillVersion | None:
        named = (skill for skill in self.skills.values() if skill.slug == slug)
        return next((skill for skill in named if skill.definition.kind == "flow"), None)

    def text_for(self, run: Run | None) -> str:
        """The message as this run reads it."""
        return self.message.text if run is None or run.message_text is None else run.message_text

    @property
    def is_private(self) -> bool:
        return self.secrets.is_private

    def new_id(self, purpose: str) -> str:
        """As random as the turn's id, and the same each time the turn is decided."""
        return str(uuid5(self.turn_id, purpose))

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.time_zone or "UTC")

    @cached_property
    def locale(self) -> Locale:
        region = self.message.region or self.settings.region
        zone = ZoneInfo(self.message.time_zone) if self.message.time_zone else self.zone
        return Locale(self.language, region, self.now.astimezone(zone).date())

    @cached_property
    def style(self) -> Style:
        settings, yes, no = self.settings, self.phrase("yes"), self.phrase("no")
        zone = self.zone if settings.time_zone else None
        return Style(self.language, settings.default_language, self.locale.region, zone, yes, no)

    def scope(self, run: Run | None, default_root: str = "collected_data") -> Scope:
        moment = self.now.astimezone(zone := self.zone)
        roots = {
            "collected_data": run.data if run else {},
            "context": run.context if run else self.message.context,
            "classification": self.message.classification,
            "language": self.language,
            "message": self.text_for(run),
            "today": moment.date().isoformat(),
            "now": Now(moment, self.settings.opening_hours),
            "thread": self.thread,
        }
        return Scope(roots, default_root, zone)

    def shown_scope(self, run: Run) -> Scope:
        """The same with secrets hidden, for what is said or recorded."""
        scope = self.scope(run)
        text = run.message_text
        hidden = {
            "collected_data": run.shown_data,
            "context": run.shown_context,
            "classification": self.mask(self.message.classification, run),
            "message": self.shown_text(run) if text is None else self.mask(text, run),
        }
        return replace(scope, roots={**scope.roots, **hidden})

    def shown_text(self, run: Run | None) -> str:
        return MASK if self.is_private else str(self.mask(self.message.text, run))

    def mask(self, value: Any, run: Run | None) -> Any:
        """Any part of the message, as it may be kept. Nothing of it is kept by another way."""
        suspects = [*self.secrets.known, *self.secrets.suspected]
        if run is None:
            return mask_cards(mask(value, suspects))
        text = "\n".join(filter(None, [self.message.text, run.message_text]))
        suspects += found_by(run.secret_patterns, text)
        if (step := self.secret_question_opened(run)) and "message" in step.prefill_from:
            suspects += codes_in(text)  # it looked for its answer there, in vain
        return run.mask(value, suspects)

    def secret_question_opened(self, run: Run | None) -> QuestionStep | None:
        """The sensitive question that this turn has put, if it has."""
        is_new = run and run.awaits_secret and run.question_id == self.new_id("question")
        return run.question if run and is_new else None

    def with_context(self, run: Run) -> Run:
        """The run in this turn, with its context, whose unchanged keys stay as they are shown."""
        sent = self.message.context
        new = [key for key in sent if key not in run.context or sent[key] != run.context[key]]
        awake = run.but(context=run.context | sent, new_context=new, last_active=self.now)
        return self.mask_new_context(awake)

    def mask_new_context(self, run: Run) -> Run:
        """Done again whenever the turn learns a secret, which the host may have copied."""
        if not run.new_context:
            return run
        new = self.mask_each({key: run.context[key] for key in run.new_context}, run)
        return run.but(shown_context=run.shown_context | new)

    def mask_each(self, values: dict[str, Any], run: Run | None) -> dict[str, Any]:
        """The keys stay as they are, since paths name them."""
        fields = self.mask([{key: item} for key, item in values.items()], run)
        return {key: next(iter(each.values())) for key, each in zip(values, fields, strict=True)}

    def translate(self, text: Text | None) -> str:
        return resolve(text or {}, self.language, self.settings.default_language)

    def phrase(self, name: PhraseName, **values: str) -> str:
        return phrase_in(self.settings, self.language, name, **values)

    def fill(self, text: Text | None, run: Run, *, for_agents: bool = False) -> str:
        """A flow's text, translated and with its placeholders filled."""
        return self.fill_each([text], run, for_agents=for_agents)[0]

    def fill_each(
        self, texts: Iterable[Text | None], run: Run, *, for_agents: bool = False
    ) -> list[str]:
        """The message is masked once for them all."""
        translated = [self.translate(text) for text in texts]
        if not any("{{" in words for words in translated):
            return translated
        style = replace(self.style, is_for_agents=True) if for_agents else self.style
        scope = self.shown_scope(run)
        return [filling.fill(words, run, scope, style, self.flow) for words in translated]
