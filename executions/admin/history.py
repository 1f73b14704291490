"""Threads, executions and turns, all read-only."""

from django.contrib import admin
from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.text import Truncator

from executions.models import Execution, Thread, Turn
from skills.admin import site
from skills.admin.base import ScopedAdmin

_SHOWN_TURNS = 200


def _transcript(turns: QuerySet[Turn]) -> str:
    latest = list(turns.order_by("-number")[:_SHOWN_TURNS])
    context = {"turns": latest[::-1], "earlier": turns.count() - len(latest)}
    return render_to_string("admin/transcript.html", context)


def _excerpt(text: str) -> str:
    return format_html('<div dir="auto">{}</div>', Truncator(text).chars(120))


@admin.register(Thread, site=site)
class ThreadAdmin(ScopedAdmin):
    list_display = ("name", "specialist", "language", "updated_at")
    list_filter = ("organization", "specialist")
    search_fields = ("name",)
    ordering = ("-updated_at",)
    fields = (*list_display[1:], "conversation")

    def conversation(self, thread: Thread) -> str:
        return _transcript(thread.turns.all())


@admin.register(Execution, site=site)
class ExecutionAdmin(ScopedAdmin):
    list_display = ("started_at", "skill", "version", "thread", "status", "end_reason")
    list_filter = ("organization", "specialist", "status")
    search_fields = ("thread__name", "skill__slug")
    ordering = ("-started_at",)
    fields = (*list_display, "failed_reason", "current_step_id", "conversation", "collected_data")

    def conversation(self, execution: Execution) -> str:
        return _transcript(execution.turns)


@admin.register(Turn, site=site)
class TurnAdmin(ScopedAdmin):
    list_display = ("created_at", "thread", "customer", "answer", "action", "skill")
    list_filter = ("organization", "specialist", "action", "abstain")
    search_fields = ("thread__name", "text")
    ordering = ("-created_at",)
    fields = (
        *("created_at", "thread", "text", "reply", "action", "abstain"),
        *("skill", "execution", "source_refs", "trace"),
    )

    def customer(self, turn: Turn) -> str:
        return _excerpt(turn.text)

    @admin.display(description="reply")
    def answer(self, turn: Turn) -> str:
        return _excerpt(turn.reply)
