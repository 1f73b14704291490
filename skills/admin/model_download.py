"""How the download of a specialist's embedding model is going."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from skills.admin.base import SpecialistPage, page
from skills.jobs import queue
from skills.models import Job, Specialist
from skills.semantic.encoders import models_in_use
from skills.semantic.refitting import download_model


def download_of(specialist: Specialist) -> dict[str, Any]:
    job = specialist.jobs.filter(kind=download_model.name).order_by("id").last()
    if job is None or job.status != Job.Status.RUNNING:
        return {"job": job}
    # Only the machine that downloads knows how far it is.
    return {"job": job, "percent": max((model.percent for model in models_in_use()), default=0)}


@page("model/", "model_download")
class ModelDownloadPage(SpecialistPage):
    template = "skills/parts/model_download.html"

    def context(self) -> dict[str, Any]:
        return download_of(self.specialist) | {"was_watched": True}

    def post(self, request: HttpRequest) -> HttpResponse:
        queue.retry_now(download_model, self.specialist)
        return self.render()
