"""Telling whether what someone was shown is still what is there."""

import hashlib
import json


def digest(value: object) -> str:
    """Of the text, because to Python `true` equals `1`."""
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=str).encode()).hexdigest()
