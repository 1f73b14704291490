"""A specialist's skills as the engine takes them: live, or with drafts in place."""
