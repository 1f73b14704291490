"""The circumstances of one turn: the message, its language, the time and the settings."""

from dataclasses import dataclass, replace
from datetime import datetime
from uuid import UUID, uuid5
from zoneinfo import ZoneInfo

from skills.services import placeholders
from skills.services.answers import Locale
from skills.services.definition import Text
from skills.services.language import resolve
from skills.services.masking import MASK
from skills.services.message import Message
from skills.services.paths import Scope
from skills.services.phrases import PHRASES, PhraseName
from skills.services.run import Run
from skills.services.settings import SpecialistSettings


@dataclass(frozen=True)
class Moment:
    turn_id: UUID
    message: Message
    language: str
    now: datetime
    settings: SpecialistSettings
    is_private: bool = False  # the message came in reply to a sensitive question

    def new_id(self, purpose: str) -> str:
        """As random as the turn's id, and the same each time the turn is decided."""
        return str(uuid5(self.turn_id, purpose))

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.settings.time_zone or "UTC")

    @property
    def locale(self) -> Locale:
        region = self.message.region or self.settings.region
        return Locale(self.language, region, self.now.astimezone(self.zone).date())

    def scope(self, run: Run | None, default_root: str = "collected_data") -> Scope:
        roots = {
            "collected_data": run.data if run else {},
            "context": run.context if run else self.message.context,
            "classification": self.message.classification,
            "language": self.language,
            "message": self.message.text,
            "today": self.locale.today.isoformat(),
        }
        return Scope(roots, default_root, self.zone)

    def shown_scope(self, run: Run) -> Scope:
        """The same with sensitive answers hidden, for what is said or recorded."""
        scope = self.scope(run)
        hidden = {
            "collected_data": run.shown_data,
            "context": run.hidden_in(run.context),
            "classification": run.hidden_in(self.message.classification),
            "message": MASK if self.is_private else run.hidden_in(self.message.text),
        }
        return replace(scope, roots={**scope.roots, **hidden})

    def translate(self, text: Text | None) -> str:
        return resolve(text or {}, self.language, self.settings.default_language)

    def phrase(self, name: PhraseName) -> str:
        overrides = self.settings.phrases.get(name, {})
        written = {language: words for language, words in overrides.items() if words.strip()}
        return self.translate(PHRASES[name] | written)

    def fill(self, text: Text | None, run: Run) -> str:
        """A flow's text, translated and with its placeholders filled."""
        words = self.translate(text)
        if "{{" not in words:
            return words
        scope, yes, no = self.shown_scope(run), self.phrase("yes"), self.phrase("no")
        return placeholders.fill(words, lambda at: placeholders.spell(scope.lookup(at), yes, no))
