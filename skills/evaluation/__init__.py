"""Checking skills against saved tests and labelled messages."""
