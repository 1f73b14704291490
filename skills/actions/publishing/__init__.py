"""Changing what is live, and what must hold when it changes."""
