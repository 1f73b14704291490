"""Two definitions, compared section by section and step by step."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rapidfuzz.distance import LCSseq

from skills.editor.diff.fields import Change, Comparer
from skills.editor.diff.naming import labels_of, section_of
from skills.editor.labels import STEP_TYPES
from skills.services.definition import Definition, Step


@dataclass(frozen=True)
class Section:
    title: str
    changes: list[Change]
    kind: str = ""
    badges: list[str] = field(default_factory=list)


def compare(old: Definition | None, new: Definition) -> list[Section]:
    """Without `old`, all of `new` is added."""
    old_steps = old.steps if old else []
    comparer = Comparer({step.id: _title(step) for step in old_steps + new.steps})
    keys, sections = list(labels_of(Definition)), []
    for title in dict.fromkeys(map(section_of, keys)):
        others = [key for key in keys if section_of(key) != title]
        if "steps" in others:
            sections.append(Section(title, list(comparer.fields(old, new, skip=others))))
        else:
            sections += _steps(comparer, old_steps, new.steps)
    return [section for section in sections if section.changes or section.badges]


def _steps(comparer: Comparer, old: list[Step], new: list[Step]) -> Iterator[Section]:
    """A step is the same step while it keeps its id and type."""
    before, after = ({(step.id, step.type): step for step in side} for side in (old, new))
    shared = [identity for identity in after if identity in before]
    edits = LCSseq.editops([identity for identity in before if identity in after], shared)
    moved = {shared[edit.dest_pos] for edit in edits if edit.tag == "insert"}
    for number, (identity, step) in enumerate(after.items(), 1):
        badges = [] if identity in before else ["Added"]
        if number == 1 and old and old[0].id != step.id:
            badges.append("Now starts the flow")
        elif identity in moved:
            badges.append(f"Moved to position {number}")
        yield _step(comparer, before.get(identity), step, badges)
    for identity, step in before.items():
        if identity not in after:
            yield _step(comparer, step, None, ["Removed"])


def _step(comparer: Comparer, old: Step | None, new: Step | None, badges: list[str]) -> Section:
    step = new or old
    assert step is not None
    in_heading = ["id", "type"] if old and new else ["id", "type", "name"]
    changes = list(comparer.fields(old, new, skip=in_heading))
    return Section(_title(step), changes, f"{STEP_TYPES[step.type].label} step", badges)


def _title(step: Step) -> str:
    return step.name or step.id
