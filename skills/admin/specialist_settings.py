from skills.admin.base import SpecialistPage, page


@page("settings/", "specialist_settings")
class SpecialistSettingsPage(SpecialistPage):
    template = "admin/page.html"
