"""Joins the prompt's layers within a budget, and says what was kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from skills.services import renderer
from skills.services.catalog import SkillVersion
from skills.services.language import language_name
from skills.services.message import HostLayer, HostLayers
from skills.services.renderer import SEPARATOR
from skills.services.settings import SpecialistSettings
from skills.services.tool_calls import ToolOffer


@dataclass(frozen=True)
class ManifestEntry:
    id: str
    chars: int
    truncated: bool
    source_refs: list[str]


@dataclass(frozen=True)
class Prompt:
    text: str
    manifest: list[ManifestEntry]


@dataclass(frozen=True)
class Guidance:
    """What the host's model is given. The default is nothing at all."""

    abstain: bool = False
    skill_layer: str | None = None
    source_refs: list[str] = field(default_factory=list)
    tools: list[ToolOffer] = field(default_factory=list)
    prompt: Prompt | None = None


def assemble(
    skills: Sequence[SkillVersion],
    *,
    abstain: bool,
    host: HostLayers,
    language: str,
    settings: SpecialistSettings,
    tools: Mapping[str, ToolOffer],
) -> Guidance:
    """Give out the budget in order of precedence, which cuts from the last layer backwards."""
    sent = {"soul": HostLayer(text=settings.persona)} | {name: lay for name, lay in host if lay}
    sent = {name: layer for name, layer in sent.items() if layer.text.strip()}
    language_line = f"Reply in {language_name(language)}."
    layers: dict[str, _Layer] = {
        n: _Layer(sent[n].text, sent[n].source_refs) for n in ("crisis", "soul") if n in sent
    }
    uncut = _join([*(layer.text for layer in layers.values()), language_line])
    budget = _Budget(settings.prompt_budget_chars - len(uncut))

    context = budget.start_of(sent["context"]) if "context" in sent else _Layer("", [])
    layers["context"] = replace(context, text=_join([context.text, language_line]))

    rendered = _skills_that_fit(skills, budget, language, settings.default_language)
    skill_layer = renderer.render(rendered, language, settings.default_language)
    if abstain and budget.takes(renderer.ABSTAIN_POSTURE):
        skill_layer = renderer.ABSTAIN_POSTURE
    source_refs = [skill.source_ref for skill in rendered]
    if skills or abstain:
        layers["skill"] = _Layer(skill_layer or "", source_refs, budget.is_spent)

    layers |= {name: budget.start_of(sent[name]) for name in ("kb", "corrections") if name in sent}
    manifest = [
        ManifestEntry(name, len(layer.text), layer.truncated, layer.source_refs)
        for name, layer in layers.items()
    ]
    offered = dict.fromkeys(name for skill in rendered for name in skill.definition.tools)
    return Guidance(
        abstain=abstain,
        skill_layer=skill_layer,
        source_refs=source_refs,
        tools=[tools[name] for name in offered if name in tools],
        prompt=Prompt(_join([layer.text for layer in layers.values()]), manifest),
    )


@dataclass(frozen=True)
class _Layer:
    text: str
    source_refs: list[str]
    truncated: bool = False


class _Budget:
    """Once anything has been cut, nothing after it gets in."""

    def __init__(self, chars: int) -> None:
        self._left = chars

    @property
    def is_spent(self) -> bool:
        return self._left < 0

    def takes(self, text: str) -> bool:
        self._left -= len(SEPARATOR) + len(text)
        return not self.is_spent

    def start_of(self, layer: HostLayer) -> _Layer:
        text = layer.text[: max(0, self._left - len(SEPARATOR))]
        return _Layer(text, layer.source_refs if text else [], not self.takes(layer.text))


def _skills_that_fit(
    skills: Sequence[SkillVersion], budget: _Budget, language: str, default_language: str
) -> Sequence[SkillVersion]:
    """Skills go whole, so that no instruction is parted from its red lines."""
    if skills:
        budget.takes(renderer.HEADER)
    for count, skill in enumerate(skills):
        if not budget.takes(renderer.render_section(skill, language, default_language)):
            return skills[:count]
    return skills


def _join(texts: list[str]) -> str:
    return SEPARATOR.join(filter(None, texts))
