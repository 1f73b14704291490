"""The admin site, with the pages for what operators author."""

from skills.admin import authoring, organizations
from skills.admin.sites import site

__all__ = ["authoring", "organizations", "site"]
