from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from skills.actions.audit import record
from skills.actions.model_connections import create_connection, delete_connection, update_connection
from skills.admin.base import Page, page
from skills.admin.model_connections_form import PRESETS, ConnectionForm
from skills.language_models import errors
from skills.language_models.providers import address_of
from skills.language_models.testing import try_connection
from skills.language_models.troubles import FAILURES_FOR_A_NOTICE
from skills.models import ModelConnection, Specialist
from skills.models.tenancy import find
from skills.roles import Ability
from skills.tools.guard import allow_entry


class ModelsBase(Page):
    section = "settings"

    def specialists(self) -> list[Specialist]:
        return list(self.rows(Specialist).order_by("name", "slug"))


class OneModelBase(ModelsBase):
    connection: ModelConnection

    def load(self) -> None:
        self.connection = find(self.rows(ModelConnection), name=self.kwargs["model"])


@page("models/", "models")
class ModelsPage(ModelsBase):
    template = "skills/settings/models.html"

    def context(self) -> dict[str, Any]:
        listed = self.paginate(self.rows(ModelConnection).order_by("name"))
        specialists = self.specialists()
        rows = [
            {
                "connection": connection,
                "address": address_of(connection.provider, connection.base_url),
                "users": [each for each in specialists if connection.name in each.model_names],
                "is_failing": connection.failures >= FAILURES_FOR_A_NOTICE,
            }
            for connection in listed
        ]
        return {"listed": listed, "rows": rows, "presets": PRESETS}


@page("new-model/", "new_model")
class NewModelPage(ModelsBase):
    read = Ability.AUTHOR
    template = "skills/settings/model.html"

    def load(self) -> None:
        chosen = self.request.GET.get("preset", "")
        self.preset = chosen if chosen in PRESETS else next(iter(PRESETS))

    def context(self) -> dict[str, Any]:
        return {"form": ConnectionForm(None, None, self.preset), "presets": PRESETS}

    def post(self, request: HttpRequest) -> HttpResponse:
        form = ConnectionForm(request.POST, None, self.preset)
        saved = form.attempt(lambda _: create_connection(self.actor, form.changes()))
        if saved is None:
            return self.render(form=form)
        return self.go_to(self.url("model", model=saved.name), f"“{saved.name}” is saved.")


@page("models/<slug:model>/", "model")
class ModelPage(OneModelBase):
    template = "skills/settings/model.html"

    def context(self) -> dict[str, Any]:
        specialists = self.specialists()
        return {
            "form": ConnectionForm(None, self.connection),
            "specialists": specialists,
            "users": [each for each in specialists if self.connection.name in each.model_names],
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        before, form = self.connection, ConnectionForm(request.POST, self.connection)
        saved = form.attempt(lambda _: update_connection(self.actor, before, form.changes()))
        if saved is None:
            return self.render(form=form)
        if before.has_api_key and not saved.has_api_key and "api_key" not in form.changes():
            messages.warning(request, "The key was dropped with the old address. Enter it again.")
        return self.go_to(self.url("model", model=saved.name), f"“{saved.name}” is saved.")


@page("models/<slug:model>/test/", "test_model")
class TestModel(OneModelBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        connection = self.connection
        record(self.actor, "model.test", connection)
        tried, to_list = try_connection(connection), ""
        if tried.attempt.error == errors.NOT_ALLOWED:
            to_list = allow_entry(address_of(connection.provider, connection.base_url))
        needs_key = tried.attempt.error == errors.KEY_REFUSED and not connection.has_api_key
        template = "skills/settings/model_answer.html"
        return self.render(template, tried=tried, to_list=to_list, needs_key=needs_key)


@page("models/<slug:model>/delete/", "delete_model")
class DeleteModel(OneModelBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        delete_connection(self.actor, self.connection)
        return self.go_to(self.url("models"), f"“{self.connection.name}” is deleted.")
