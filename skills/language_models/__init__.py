"""Everything between a `ModelCall` and a provider."""

from skills.language_models.caller import Caller, prepare

__all__ = ["Caller", "prepare"]
