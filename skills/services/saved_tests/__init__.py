"""Saved conversations, with what must happen in each turn."""
