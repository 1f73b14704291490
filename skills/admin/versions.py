from skills.admin.base import SkillPage, page


@page("versions/", "versions")
class VersionsPage(SkillPage):
    template = "admin/page.html"
