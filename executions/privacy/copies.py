"""The saved tests and examples that were made from a thread, which its erasure leaves.

They are found by their words, so one that was typed out or imported is found too.
"""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from executions.models import Thread
from skills.actions.locks import locked_skill
from skills.actions.saved_tests import delete_test
from skills.actions.skills import save_draft
from skills.models import SavedTest, Skill
from skills.roles import Actor
from skills.services.text.normalising import bare

_SIDES = ("examples", "counter_examples")


@dataclass(frozen=True)
class Examples:
    skill: Skill
    texts: list[str]
    are_live: bool  # some are in the published version


@dataclass(frozen=True)
class Copies:
    tests: list[SavedTest]
    examples: list[Examples]

    def only(self, ids: Collection[str]) -> "Copies":
        """Of the tests and skills with these ids."""
        return Copies(
            [test for test in self.tests if str(test.id) in ids],
            [each for each in self.examples if str(each.skill.id) in ids],
        )


def copies_of(thread: Thread) -> Copies:
    said = set(map(bare, thread.turns.values_list("text", flat=True))) - {""}
    tests = [test for test in thread.specialist.tests.order_by("name") if _retells(test, said)]
    examples = []
    for skill in thread.specialist.skills.select_related("published").order_by("slug").iterator():
        live = _quoting(skill.published.definition, said) if skill.published else []
        if texts := list(dict.fromkeys(_quoting(skill.draft, said) + live)):
            examples.append(Examples(skill, texts, bool(live)))
    return Copies(tests, examples)


def delete_copies(actor: Actor, copies: Copies) -> None:
    """Examples go from drafts only, because publishing would also publish unfinished work."""
    for test in copies.tests:
        delete_test(actor, test)
    for each in copies.examples:
        with locked_skill(actor, each.skill) as skill:
            kept = {
                side: [text for text in texts if text not in each.texts]
                for side in _SIDES
                if (texts := _listed(skill.draft, "trigger", side))
            }
            if kept and (trigger := skill.draft["trigger"] | kept) != skill.draft["trigger"]:
                save_draft(actor, skill, skill.draft | {"trigger": trigger}, allow_errors=True)


def _retells(test: SavedTest, said: set[str]) -> bool:
    """Most of its messages are the customer's. One "yes" in common is no sign."""
    sent = (turn.get("text") for turn in _listed(test.script, "turns") if isinstance(turn, dict))
    texts = {bare(text) for text in sent if isinstance(text, str)} - {""}
    return 2 * len(texts & said) > len(texts)


def _quoting(definition: Any, said: set[str]) -> list[str]:
    texts = (text for side in _SIDES for text in _listed(definition, "trigger", side))
    return [text for text in texts if isinstance(text, str) and bare(text) in said]


def _listed(data: Any, *path: str) -> list[Any]:
    """Empty where a draft is unfinished, or a row is damaged."""
    for key in path:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, list) else []
