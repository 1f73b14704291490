"""Chatwoot, as one of its agent bots."""
