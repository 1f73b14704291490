from itertools import islice
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.http import HttpRequest, HttpResponse

from skills.actions.audit import record
from skills.actions.locks import locked_organization
from skills.actions.specialists import update_specialist
from skills.actions.tool_answers import learn_answer
from skills.actions.tools import create_tool, delete_tool, rotate_secret, update_tool
from skills.admin.base import Page, page
from skills.admin.shown_once import keep_for_showing, show_once
from skills.admin.tool_forms import TestCallForm, ToolForm, stored_headers
from skills.editor import tool_rows
from skills.models import Specialist, Tool
from skills.models.tenancy import find
from skills.roles import Ability
from skills.services.flow.tool_calls import ToolCall, ToolResult
from skills.tools import call_tool

_ANSWER_ROWS = 200


class ToolsBase(Page):
    section = "settings"

    def specialists(self) -> list[Specialist]:
        return list(self.rows(Specialist).order_by("name", "slug"))

    def named_tool(self) -> Tool:
        return find(self.rows(Tool), name=self.kwargs["tool"])


@page("tools/", "tools")
class ToolsPage(ToolsBase):
    template = "skills/settings/tools.html"

    def context(self) -> dict[str, Any]:
        tools, specialists = self.rows(Tool).order_by("name"), self.specialists()
        listed = self.paginate(tools)
        used = {each: {*each.tool_names, each.hand_over_tool_name} for each in specialists}
        users = [[each for each in specialists if tool.name in used[each]] for tool in listed]
        return {"listed": listed, "tools": list(zip(listed, users, strict=True))}


class ToolFormPage(ToolsBase):
    template = "skills/settings/tool.html"

    tool: Tool | None = None

    def context(self) -> dict[str, Any]:
        return {
            "form": ToolForm(None, self.tool, self.specialists()),
            "parameter_types": tool_rows.PARAMETER_TYPES,
        }

    def post(self, request: HttpRequest) -> HttpResponse:
        with locked_organization(self.actor, Ability.AUTHOR):
            self.load()  # again: a colleague may have saved while this waited for the lock
            form = ToolForm(request.POST, self.tool, self.specialists())
            merge = form.merged_if_stale()
            saved = None if merge else form.attempt(lambda _: self._save(form))
        if merge:
            form = ToolForm(None, self.tool, self.specialists())
            form.initial = {**form.initial, **merge.typed}
            return self.render(form=form, colleagues_changes=merge.notes)
        if saved is None:
            return self.render(form=form)
        tool, secret = saved
        url = self.url("tool", tool=tool.name)
        if secret:
            keep_for_showing(self, url, secret)
        return self.go_to(url, f"“{tool.name}” is saved.")

    def _save(self, form: ToolForm) -> tuple[Tool, str]:
        """The tool and who may use it: both or neither."""
        with transaction.atomic():
            if self.tool:
                tool, secret = update_tool(self.actor, self.tool, form.spec()), ""
            else:
                tool, secret = create_tool(self.actor, form.spec())
            for specialist in self.specialists():
                wanted = specialist.slug in form.cleaned_data["specialists"]
                if wanted != (tool.name in specialist.tool_names):
                    others = [name for name in specialist.tool_names if name != tool.name]
                    names = [*others, tool.name] if wanted else others
                    update_specialist(self.actor, specialist, {"tools": names})
            return tool, secret


@page("new-tool/", "new_tool")
class NewToolPage(ToolFormPage):
    read = Ability.AUTHOR


@page("tools/<slug:tool>/", "tool")
class ToolPage(ToolFormPage):
    tool: Tool

    def load(self) -> None:
        self.tool = self.named_tool()

    def context(self) -> dict[str, Any]:
        headers = stored_headers(self.tool)
        return super().context() | {
            "secret": show_once(self),
            "is_unreadable": headers is None,
            "stored_headers": list(headers or ()),
            "arguments": tool_rows.argument_rows(self.tool.url, self.tool.parameters),
            "argument_types": tool_rows.ARGUMENT_TYPES,
        }


@page("tools/<slug:tool>/test/", "test_tool")
class CallTool(ToolsBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        tool, form = self.named_tool(), TestCallForm(request.POST)
        result = form.attempt(lambda data: self._call(tool, data["arguments"]))
        if result:
            learn_answer(self.actor, tool.name, result)
        rows = (
            tool_rows.answer_rows(result.body) if result and result.body is not None else iter(())
        )
        return self.render(
            "skills/settings/tool_answer.html",
            form=form,
            result=result,
            rows=list(islice(rows, _ANSWER_ROWS)),
            more=sum(1 for _ in rows),
        )

    def _call(self, tool: Tool, rows: list[tool_rows.FormRow]) -> ToolResult:
        call = ToolCall(str(uuid4()), tool.name, tool_rows.arguments_from(rows))
        record(self.actor, "tool.test", tool)
        return call_tool(tool, call)


@page("tools/<slug:tool>/rotate-secret/", "rotate_tool_secret")
class RotateSecret(ToolsBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        tool = rotate_secret(self.actor, self.named_tool())
        url = self.url("tool", tool=tool.name)
        keep_for_showing(self, url, tool.signing_secret)
        return self.go_to(url, "The old secret keeps working for 24 hours.")


@page("tools/<slug:tool>/delete/", "delete_tool")
class DeleteTool(ToolsBase):
    def post(self, request: HttpRequest) -> HttpResponse:
        delete_tool(self.actor, tool := self.named_tool())
        return self.go_to(self.url("tools"), f"“{tool.name}” is deleted.")
