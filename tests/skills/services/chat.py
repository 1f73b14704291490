"""Talks to the pure engine, with no database."""

from datetime import UTC, datetime
from uuid import uuid4

from executions.runtime.responses import TurnResponse
from skills.services import turn
from skills.services.catalog import Catalog, LiveSkill
from skills.services.checks import check
from skills.services.flow import waits
from skills.services.flow.thread import ThreadState
from skills.services.flow.tool_calls import BoundTool
from skills.services.message import Message
from skills.services.settings import SpecialistSettings
from skills.services.validation.parsing import parse

NOW = datetime(2026, 3, 4, 12, tzinfo=UTC)


def catalog_with(skills, **settings):
    settings = parse(
        SpecialistSettings,
        {"prompt_assembler_enabled": True, "region": "US", "time_zone": "UTC", **settings},
    )
    live = []
    for slug, data in skills.items():
        report = check(data, settings)
        assert not report.errors
        live.append(LiveSkill(f"id-{slug}", slug, 1, f"version-{slug}", report.definition, NOW))
    return Catalog.build(settings, live, [BoundTool(name, "", None) for name in settings.tools])


class Chat:
    def __init__(self, skills, *, tool=None, **settings):
        self.catalog = catalog_with(skills, **settings)
        self.state = ThreadState()
        self.now = NOW
        self.tool = tool  # a function from ToolCall to ToolResult

    def perform(self, wait):
        return self.tool(wait)

    def say(self, text, **fields):
        message = parse(Message, {"text": text, **fields})
        outcome = turn.decide(self.catalog, self.state, message, self.now, uuid4())
        while outcome.wait:
            outcome = waits.take_result(outcome, self.perform(outcome.wait))
        self.outcome = outcome
        self.state = outcome.state
        return TurnResponse.of(outcome, "t")
