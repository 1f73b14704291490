"""Checks of what a question accepts."""

from skills.services.answers.choice.menu import written_names
from skills.services.definition import Validation
from skills.services.definition.checks import check_pattern
from skills.services.definition.validation import is_time
from skills.services.text.spellings import caseless
from skills.services.validation.findings import Findings

# The fields of a validation that apply to some types of answer only.
FIELD_TYPES = {
    "min": ("number", "time"),
    "max": ("number", "time"),
    "options": ("choice",),
    "options_from": ("choice",),
    "multiple": ("choice",),
    "prefer": ("date",),
    "min_days": ("date",),
    "max_days": ("date",),
}


def check_validation(validation: Validation, path: str, findings: Findings) -> None:
    for field, owners in FIELD_TYPES.items():
        is_set = getattr(validation, field) != Validation.model_fields[field].default
        if is_set and validation.type not in owners:
            types = " or ".join(f'"{owner}"' for owner in owners)
            message = f"This applies only to the type {types}."
            findings.error(f"{path}.{field}", message, "not_for_answer_type")
    if validation.regex:
        check_pattern(validation.regex, f"{path}.regex", findings)
    elif validation.extract:
        message = "This needs a regex that says what to extract."
        findings.error(f"{path}.extract", message, "extract_needs_regex")
    _check_bounds(validation, path, findings)
    if validation.options_from:
        if validation.options:
            findings.error(
                f"{path}.options", "Give options or options_from, not both.", "both_options"
            )
    elif validation.type == "choice":
        _check_options(validation, f"{path}.options", findings)


def _check_bounds(validation: Validation, path: str, findings: Findings) -> None:
    for field in ("min", "max"):
        bound = getattr(validation, field)
        if validation.type == "time" and bound is not None and not is_time(bound):
            findings.error(f"{path}.{field}", 'This must be a time such as "09:30".')
        elif validation.type == "number" and is_time(bound):
            findings.error(f"{path}.{field}", "This must be a number.")
    # A time's `min` may be after its `max`: the hours then pass midnight.
    for field, low, high in (
        ("min", validation.min, validation.max),
        ("min_days", validation.min_days, validation.max_days),
    ):
        if isinstance(low, int | float) and isinstance(high, int | float) and low > high:
            findings.error(f"{path}.{field}", "The minimum is above the maximum.")


def _check_options(validation: Validation, path: str, findings: Findings) -> None:
    if not validation.options:
        findings.error(path, "A choice needs options.")
    owners: dict[str, int] = {}
    for index, option in enumerate(validation.options):
        findings.require(f"{path}.{index}", str(option.value))
        names = filter(None, (" ".join(caseless(name).split()) for name in written_names(option)))
        shared = [name for name in names if owners.setdefault(name, index) != index]
        if shared:
            findings.error(
                f"{path}.{index}", f'"{shared[0]}" also means option {owners[shared[0]] + 1}.'
            )
