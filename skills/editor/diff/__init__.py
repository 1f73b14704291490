"""What changed between two definitions of a skill, in operators' words."""

from skills.editor.diff.definitions import Section, compare

__all__ = ["Section", "compare"]
