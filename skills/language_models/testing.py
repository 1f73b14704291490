"""An operator's test of a connection. It holds no customer's words, so it may show more."""

from dataclasses import replace

from skills.language_models import usage
from skills.language_models.attempting import Attempted, attempt
from skills.language_models.providers import load
from skills.models import ModelConnection
from skills.models.plain_sql import release_connection
from skills.services.brain.calls import ModelCall
from skills.services.flow.tool_calls import ToolOffer

# With a tool, because some models and servers work until they are offered one.
_TEST = ModelCall(
    "generate",
    system="You are a shop's support assistant. Use a tool when one fits.",
    text="Where is my order 1234?",
    tools=[
        ToolOffer(
            "order_status",
            "Gives the status of an order.",
            {"properties": {"number": {"type": "string"}}, "required": ["number"]},
        )
    ],
)


def try_connection(connection: ModelConnection) -> Attempted:
    load(connection.provider)
    release_connection()
    tried = attempt(connection, _TEST, [])
    usage.record_health(connection, tried.attempt.error)
    if tried.detail and (key := connection.api_key):
        return replace(tried, detail=tried.detail.replace(key, "•••"))
    return tried
