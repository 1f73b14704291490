from skills.admin.base import SkillPage, page


@page("", "editor")
class EditorPage(SkillPage):
    template = "admin/page.html"
