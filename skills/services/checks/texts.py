"""Checks of what customers read: translations and placeholders."""

import re
from collections.abc import Iterator
from itertools import islice

from skills.services.checks.placeholders import check_no_placeholders, check_placeholders
from skills.services.definition import Definition, Text
from skills.services.definition.steps import QuestionStep
from skills.services.text.language import LANGUAGE_NAMES, base_language
from skills.services.validation.findings import Findings

_MOST_NAMED = 5
_WORD = re.compile(r"[^\W\d_]{2}")


def check_texts(definition: Definition, findings: Findings) -> None:
    texts = list(texts_in(definition))
    languages = sorted({language for _, text, _ in texts for language in _written(text)})
    for path, text, required in texts:
        if not (written := _written(text)):
            if required:
                findings.error(path, "This must not be empty.")
            continue
        lacking = (tag for tag in languages if written.isdisjoint((tag, base_language(tag))))
        if missing := list(islice(lacking, _MOST_NAMED)):
            message = f"This has no translation in: {', '.join(missing)}."
            names = ", ".join(LANGUAGE_NAMES.get(tag, tag) for tag in missing)
            findings.warn(path, message, "untranslated", languages=names)
        if path.startswith("steps."):
            check_placeholders(text, path, definition, findings)
        elif path in ("title", "answer"):
            check_no_placeholders(text, path, findings)
    _check_unlabelled_options(definition, languages, findings)


def _check_unlabelled_options(
    definition: Definition, languages: list[str], findings: Findings
) -> None:
    """Such an option shows its value, which is the same in every language."""
    if len(set(map(base_language, languages))) < 2:
        return
    message = "Customers see this option's value in every language. Give it a label in each."
    for index, step in enumerate(definition.steps):
        options = step.input_validation.options if isinstance(step, QuestionStep) else []
        for number, option in enumerate(options):
            has_words = isinstance(option.value, str) and _WORD.search(option.value)
            if has_words and not _written(option.label or {}):
                findings.warn(f"steps.{index}.input_validation.options.{number}.label", message)


def _written(text: Text) -> set[str]:
    return {language for language, words in text.items() if words.strip()}


def texts_in(definition: Definition) -> Iterator[tuple[str, Text, bool]]:
    """Every text with its path, and whether it is required."""
    yield "title", definition.title or {}, False
    yield "answer", definition.answer or {}, False
    for index, template in enumerate(definition.response_templates):
        yield f"response_templates.{index}.text", template.text, True
    for index, rule in enumerate(definition.escalation_rules):
        yield f"escalation_rules.{index}.messages", rule.messages or {}, False
    for index, step in enumerate(definition.steps):
        required = {name for name, field in type(step).model_fields.items() if field.is_required()}
        for field, text in step.texts.items():
            yield f"steps.{index}.{field}", text, field in required
