"""Importing skills: planning it, finding what it would overwrite, and applying it."""
