from skills.admin.base import Page, page


@page("conversations/", "conversations")
class ConversationsPage(Page):
    template = "admin/page.html"
