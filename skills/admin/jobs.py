"""The organization's background jobs that are failing."""

from typing import Any

from skills.admin.base import Page, page
from skills.jobs.kinds import KINDS
from skills.models import Job


@page("jobs/", "jobs")
class JobsPage(Page):
    template = "skills/settings/jobs.html"
    section = "settings"

    def context(self) -> dict[str, Any]:
        jobs = Job.objects.filter(specialist__organization=self.organization)
        failing = jobs.exclude(error="").select_related("specialist").order_by("-failed_at", "id")
        listed = self.paginate(failing)
        titles = {name: kind.title for name, kind in KINDS.items()}
        return {"listed": listed, "jobs": [(titles.get(job.kind, job.kind), job) for job in listed]}
