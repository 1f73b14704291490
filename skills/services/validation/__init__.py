"""Cleaning and validating what comes from outside."""
