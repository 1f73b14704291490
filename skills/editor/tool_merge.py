"""Brings what a colleague saved into a tool's form that was opened before, and says what it was."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from skills.editor.tool_rows import PARAMETER_TYPES, FormRow

Values = dict[str, Any]  # by the form's field, as the browser sends them

_YOURS_IS_KEPT = " You changed this too, and the form shows yours."


@dataclass
class Merge:
    """`typed` changes as the colleague's changes are brought in."""

    opened: Values
    current: Values
    typed: Values
    notes: list[str] = field(default_factory=list)

    def bring_value(self, name: str, label: str, words: Mapping[Any, str]) -> None:
        """`words` has how the form shows those values that are not plain text."""
        opened, current = self.opened[name], self.current[name]
        if opened == current:
            return
        note = f"“{label}” is now “{words.get(current, current)}”."
        if self.typed[name] in (opened, current):
            self.typed[name] = current
        else:
            note += _YOURS_IS_KEPT
        self.notes.append(note)

    def bring_specialists(self, names: Mapping[str, str]) -> None:
        opened, current = set(self.opened["specialists"]), set(self.current["specialists"])
        kept = set(self.typed["specialists"]) - (opened - current)
        self.typed["specialists"] = sorted(kept | (current - opened))
        for slugs, verb in ((current - opened, "may now"), (opened - current, "may no longer")):
            self.notes += [f"“{names.get(slug, slug)}” {verb} use it." for slug in sorted(slugs)]

    def bring_headers(self) -> None:
        self._bring_rows("headers", "header", lambda row: "was added")
        opened, current = self.opened["header_marks"], self.current["header_marks"]
        blank = {row["name"] for row in self.typed["headers"] if not row["value"]}
        for name, mark in current.items():
            if opened.get(name, mark) != mark:
                clash = "" if name in blank else _YOURS_IS_KEPT
                self.notes.append(f"The header “{name}” has a new value.{clash}")

    def bring_parameters(self) -> None:
        self._bring_rows("parameters", "parameter", _parameter_in_words)

    def _bring_rows(self, name: str, noun: str, in_words: Callable[[FormRow], str]) -> None:
        opened, current = (
            {row["name"]: row for row in values[name]} for values in (self.opened, self.current)
        )
        rows = self.typed[name]
        for key in opened | current:
            before, theirs = opened.get(key), current.get(key)
            if before == theirs:
                continue
            note = f"The {noun} “{key}” {in_words(theirs) if theirs else 'was removed'}."
            mine = next((row for row in rows if row["name"] == key), None)
            if mine in (before, theirs):
                place = rows.index(mine) if mine else len(rows)
                rows[place : place + 1] = [theirs] if theirs else []
            else:
                note += _YOURS_IS_KEPT
            self.notes.append(note)


def _parameter_in_words(row: FormRow) -> str:
    facts = [
        PARAMETER_TYPES.get(row["type"], "").lower(),
        "required" if row["required"] else "optional",
        row["description"] and f"“{row['description']}”",
    ]
    return f"is now: {', '.join(filter(None, facts))}"
