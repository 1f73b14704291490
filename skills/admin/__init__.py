"""The admin site, with the pages for what operators author. Importing a module adds its pages."""

from skills.admin import new_skill, skill_list, specialists
from skills.admin.sites import site

__all__ = ["new_skill", "site", "skill_list", "specialists"]
