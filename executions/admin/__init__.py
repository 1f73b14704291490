"""The admin site, with the pages for what customers did added to it."""

from executions.admin import history
from skills.admin import site

__all__ = ["history", "site"]
