"""Pages about a person's account. They belong to no organization, and most need no login."""
