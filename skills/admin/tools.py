from skills.admin.base import Page, page


@page("tools/", "tools")
class ToolsPage(Page):
    template = "admin/page.html"
