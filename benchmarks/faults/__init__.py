"""Plays conversations while workers die and the database crashes, then audits what was kept."""
