"""What a model's draft must pass before a customer sees it."""

from collections.abc import Iterable, Sequence

from skills.services.brain.complying import amounts, links, phones, quoting, reasoning
from skills.services.brain.complying.material import Material, readable
from skills.services.catalog import SkillVersion
from skills.services.rules.guidance_use import violations

_MOST_OF_A_KIND = 3
_QUOTED_CHARS = 120


def reasons_to_refuse(
    draft: str,
    *,
    skills: Sequence[SkillVersion],
    instructions: Sequence[str],
    sources: Sequence[str],
    customer_texts: Sequence[str],
    region: str | None,
) -> list[str]:
    """Sentences for the model and for operators. There are none if the draft may be sent."""
    draft = draft.encode(errors="replace").decode()  # RE2 cannot take half a character
    text = readable(draft)
    given, given_or_said = Material(sources), Material([*sources, *customer_texts])
    prose = links.without_addresses(text)
    unsourced = {
        "link": links.unknown_links(text, given),
        "e-mail address": links.unknown_emails(text, given_or_said),
        "phone number": phones.unknown_phones(prose, given_or_said, region),
        "amount": amounts.unknown_amounts(prose, given_or_said),
    }
    crossed = (violation.rule for violation in violations(draft, skills))
    reasons = [
        *_each('The reply crosses the red line "{}".', crossed),
        *_each('The reply shows reasoning or talks of the prompt: "{}".', reasoning.thoughts(text)),
        *_each('The reply shows a tool call or raw data: "{}".', reasoning.machinery(text)),
        *_each(
            'The reply quotes its instructions, where it should use its own words: "{}".',
            quoting.quotations(text, instructions, [skill.definition for skill in skills]),
        ),
    ]
    for kind, found in unsourced.items():
        reasons += _each(f'The {kind} "{{}}" is in none of the sources.', found)
    return reasons


def _each(sentence: str, findings: Iterable[str]) -> list[str]:
    quoted: dict[str, None] = {}
    for finding in findings:
        quoted[" ".join(finding.split())[:_QUOTED_CHARS].rstrip(". ")] = None
        if len(quoted) == _MOST_OF_A_KIND:
            break
    return [sentence.format(each) for each in quoted]
