"""Checks of what a question accepts."""

from skills.services.answers import names_of
from skills.services.checks import rules
from skills.services.checks.findings import Findings
from skills.services.definition import Validation

_FIELD_TYPES = {
    "min": "number",
    "max": "number",
    "options": "choice",
    "options_from": "choice",
    "prefer": "date",
}


def check_validation(validation: Validation, path: str, findings: Findings) -> None:
    for field, owner in _FIELD_TYPES.items():
        is_set = getattr(validation, field) != Validation.model_fields[field].default
        if is_set and validation.type != owner:
            message = f'This applies only to the type "{owner}".'
            findings.error(f"{path}.{field}", message, "not_for_answer_type")
    if validation.regex:
        rules.check_pattern(validation.regex, f"{path}.regex", findings)
    elif validation.extract:
        message = "This needs a regex that says what to extract."
        findings.error(f"{path}.extract", message, "extract_needs_regex")
    low, high = validation.min, validation.max
    if low is not None and high is not None and low > high:
        findings.error(f"{path}.min", "The minimum is above the maximum.")
    if source := validation.options_from:
        rules.check_path(source.path, f"{path}.options_from.path", findings)
        if validation.options:
            findings.error(
                f"{path}.options", "Give options or options_from, not both.", "both_options"
            )
    elif validation.type == "choice":
        _check_options(validation, f"{path}.options", findings)


def _check_options(validation: Validation, path: str, findings: Findings) -> None:
    if not validation.options:
        findings.error(path, "A choice needs options.")
    owners: dict[str, int] = {}
    for index, option in enumerate(validation.options):
        findings.require(f"{path}.{index}", str(option.value))
        shared = [name for name in names_of(option) if owners.setdefault(name, index) != index]
        if shared:
            findings.error(
                f"{path}.{index}", f'"{shared[0]}" also means option {owners[shared[0]] + 1}.'
            )
