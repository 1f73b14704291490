"""The admin's pages that need history. Importing a module adds its pages."""

from executions.admin import home
from skills.admin import site

__all__ = ["home", "site"]
