"""Checks of how a flow's questions take part in a conversation."""

from skills.services.definition import Definition, QuestionStep
from skills.services.definition.checks import check_terms
from skills.services.text.normalising import normalise
from skills.services.validation.findings import Findings


def check_questions(definition: Definition, findings: Findings) -> None:
    keys_by_cue: dict[str, str] = {}
    for index, step in enumerate(definition.steps):
        if not isinstance(step, QuestionStep):
            continue
        path = f"steps.{index}"
        if step.sensitive and step.remember:
            message = "A sensitive answer is never kept, so it cannot be remembered."
            findings.error(f"{path}.remember", message)
        check_terms(step.cues, f"{path}.cues", findings)
        for place, cue in enumerate(step.cues):
            key = keys_by_cue.setdefault(normalise(cue), step.input_key)
            if key != step.input_key:
                message = f'"{cue}" is a cue for "{key}" too, so it cannot tell the two apart.'
                findings.warn(f"{path}.cues.{place}", message)
