from tests.skills.semantic.conftest import encode

__all__ = ["encode"]
