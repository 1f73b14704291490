"""Joins the prompt's layers within a budget, and says what was kept."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from skills.services import renderer
from skills.services.catalog import SkillVersion
from skills.services.flow.tool_calls import ToolOffer
from skills.services.knowledge import Passage, Source
from skills.services.message import HostLayer, HostLayers
from skills.services.renderer import SEPARATOR
from skills.services.settings import SpecialistSettings
from skills.services.text.language import language_name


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
    sources: list[Source] = field(default_factory=list)  # the articles in the prompt


def assemble(
    skills: Sequence[SkillVersion],
    *,
    abstain: bool,
    carried: bool,
    host: HostLayers,
    language: str,
    settings: SpecialistSettings,
    tools: Mapping[str, ToolOffer],
    open_question: str | None = None,
    passages: Sequence[Passage] = (),
) -> Guidance:
    """Give out the budget in order of precedence, which cuts from the last layer backwards.

    `carried` skills matched an earlier message and not this one; the abstain posture follows.
    """
    sent = {"soul": HostLayer(text=settings.persona)} | {name: lay for name, lay in host if lay}
    sent = {name: layer for name, layer in sent.items() if layer.text.strip()}
    language_line = f"Reply in {language_name(language)}."
    layers: dict[str, _Layer] = {
        n: _Layer(sent[n].text, sent[n].source_refs) for n in ("crisis", "soul") if n in sent
    }
    languages = language, settings.default_language
    posture = renderer.ABSTAIN_POSTURE if abstain or carried else ""
    if open_question:
        posture = _join([posture, renderer.render_open_question(open_question)])
    best = renderer.render(skills[:1], *languages, carried=carried) or ""
    # The best skill is cut only if no prompt could hold it, whatever the host sent.
    rendered = list(skills[:1]) if len(best) <= settings.prompt_budget_chars else []
    uncut = [*(layer.text for layer in layers.values()), language_line, posture]
    budget = _Budget(settings.prompt_budget_chars - len(_join([*uncut, best if rendered else ""])))

    context = budget.start_of(sent["context"]) if "context" in sent else _Layer("", [])
    layers["context"] = replace(context, text=_join([context.text, language_line]))

    # Skills go whole, so that no instruction is parted from its red lines.
    for skill in skills[1:] if rendered else ():
        if budget.takes(renderer.render_section(skill, *languages)):
            rendered.append(skill)
    skill_layer = _join([renderer.render(rendered, *languages, carried=carried) or "", posture])
    source_refs = [skill.source_ref for skill in rendered]
    if skills or posture:
        layers["skill"] = _Layer(skill_layer, source_refs, len(rendered) < len(skills))

    # Passages go whole too, as half of one could say the opposite.
    lines = [renderer.ARTICLES, *map(renderer.render_passage, passages)] if passages else []
    lines = [line for line in lines if budget.takes(line)]
    sources = [passage.source for passage in passages[: max(len(lines) - 1, 0)]]
    if passages:
        text, is_cut = _join(lines) if sources else "", len(sources) < len(passages)
        layers["kb"] = _Layer(text, [source.id for source in sources], is_cut)
    layers |= {name: budget.start_of(sent[name]) for name in ("kb", "corrections") if name in sent}
    manifest = [
        ManifestEntry(name, len(layer.text), layer.truncated, layer.source_refs)
        for name, layer in layers.items()
    ]
    offered = dict.fromkeys(name for skill in rendered for name in skill.definition.tools)
    return Guidance(
        abstain=abstain,
        skill_layer=skill_layer or None,
        source_refs=source_refs,
        tools=[tools[name] for name in offered if name in tools],
        prompt=Prompt(_join([layer.text for layer in layers.values()]), manifest),
        sources=sources,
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

    def takes(self, text: str) -> bool:
        self._left -= len(SEPARATOR) + len(text)
        return self._left >= 0

    def start_of(self, layer: HostLayer) -> _Layer:
        text = layer.text[: max(0, self._left - len(SEPARATOR))]
        return _Layer(text, layer.source_refs if text else [], not self.takes(layer.text))


def _join(texts: list[str]) -> str:
    return SEPARATOR.join(filter(None, texts))
