"""A table booking, whose lookup is read-only and whose booking is not."""

from dataclasses import replace

from skills.services.flow.tool_calls import ToolResult
from tests.definitions import ask, call, end, flow, guidance, when
from tests.skills.services.chat import Chat

NUMBER = {"type": "number", "min": 1, "max": 20}
DATE, YES_NO = {"type": "date"}, {"type": "yes_no"}
ORDER = {"regex": "[0-9]{8}", "extract": True}
THURSDAY, FRIDAY = "2026-03-05", "2026-03-06"
HOURS = guidance("opening hours")
TRACKING = flow(
    "track", ask("order", "status", validation=ORDER), end("status", "{{order}} is here")
)


def booking(*, confirms=True, then=None, day=(), guests=(), **fields):
    agreed = {"conditions": [when("sure", "eq", True)], "next_step_id": "book"}
    arguments = {"day": "day", "guests": "guests"}
    return flow(
        "table",
        ask("day", "free", validation=DATE, **dict(day)),
        call("free", "look", "guests", arguments={"day": "day"}),
        ask("guests", "sure" if confirms else "book", validation=NUMBER, **dict(guests)),
        ask("sure", "fork", prompt="{{guests}} on {{day}}?", validation=YES_NO),
        {"id": "fork", "type": "condition", "branches": [agreed]},
        call("book", "book", then and then["id"], arguments=arguments, tool_result_message="Done"),
        *filter(None, [then]),
        **fields,
    )


class Desk(Chat):
    """Keeps the calls that it gets. `answers` says what a tool answers, by its arguments."""

    def __init__(self, skills=None, *, answers=lambda arguments: {}, **settings):
        skills = {"table": booking(), "hours": HOURS, "track": TRACKING, **(skills or {})}
        super().__init__(skills, tool=self._answer, tools=["look", "book"], **settings)
        look = replace(self.catalog.tools["look"], read_only=True)
        self.catalog = replace(self.catalog, tools={**self.catalog.tools, "look": look})
        self.answers, self.calls = answers, {"look": [], "book": []}

    def says(self, *texts):
        """The turn of the last."""
        return [self.say(text) for text in texts][-1]

    def press(self, turn, value):
        return self.say("", choice=value, in_reply_to=turn.question_id)

    def _answer(self, made):
        self.calls[made.name].append(made.arguments)
        return ToolResult(self.answers(made.arguments))


def buttons(turn):
    return [choice.value for choice in turn.messages[-1].choices]
