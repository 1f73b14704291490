"""An organization with a short history of every kind, which can then be copied."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import date
from math import inf
from typing import Any
from unittest.mock import patch

from benchmarks import traffic
from benchmarks.installing import log_in_owner
from executions.admin import pagination
from executions.api import paging
from executions.channels import actions as channel_actions
from executions.channels.events import Incoming
from executions.channels.receiving import receive
from executions.inbox import actions as inbox
from executions.insights import article_use, choices, funnel, replaying
from executions.models import Channel, Conversation, Episode, Tally, Turn
from executions.outcomes.counting import count_for
from executions.outcomes.figures import counts_of
from skills.actions.organizations import create_organization
from skills.admin import paging as admin_paging
from skills.jobs.worker import run_due
from skills.models import Specialist
from skills.services.message import Message

API = "/api/v1/orgs/demo/"
SHOP = f"{API}specialists/shop/"
FULL_WINDOWS = 60_000  # turns, at which this mix of conversations fills every one of `_WINDOWS`

_WINDOWS = {
    pagination: ["SCAN_ROWS"],
    paging: ["SCAN_ROWS"],
    admin_paging: ["MOST_COUNTED"],
    channel_actions: ["MOST_COUNTED"],
    replaying: ["TURNS_READ", "MESSAGES_REPLAYED"],
    choices: ["MESSAGES_REPLAYED"],
    article_use: ["TURNS_READ"],
    funnel: ["RUNS"],
}
_CONVERSATIONS = [
    ["my order", "soon", "12345"],
    *[["opening hours"]] * 4,
    *[["how long is the warranty?"]] * 3,
    ["are you hiring?"],
    ["do you sell gift wrap?"],
    ["tell me a joke"],
    ["talk to a human"],
]
_BYE = {"id": "bye", "type": "end", "messages": "Here you are."}
_NUMBER = {
    "id": "number",
    "type": "collect_input",
    "input_prompt": "Which order?",
    "input_key": "number",
    "input_validation": {"type": "number"},
    "next_step_id": "bye",
}
_FLOWS = {"order": [_NUMBER, _BYE], "hours": [_BYE], "unused": [_BYE]}


class Shop:
    """Its specialist `quiet` and its skill `unused` are for filters that match nothing."""

    def __init__(self) -> None:
        self.organization = create_organization("demo", "Demo")
        self.owner, self.client = log_in_owner(self.organization)
        for slug in ("quiet", "shop"):
            settings = {"answered_by": "engine", "prompt_assembler_enabled": True}
            self.send("post", f"{API}specialists/", slug=slug, **settings)
        self.specialist = Specialist.objects.of(self.organization.id).get(slug="shop")
        for slug in _FLOWS:
            self.send("post", f"{SHOP}skills/", slug=slug, definition=_flow(slug), publish=True)
        self.send("post", f"{API}tools/", name="lookup", url="https://example.com/")
        self.send("post", f"{SHOP}tests/", name="Order", turns=[{"text": "my order"}])
        article = {"title": "How long is the warranty?", "text": "The warranty lasts two years."}
        self.send("post", f"{SHOP}articles/", **article)
        run_due()

    def send(self, method: str, path: str, **body: object) -> Any:
        response = getattr(self.client, method)(path, body, "application/json")
        assert response.status_code < 300, response.content
        return response.json()

    def add_originals(self) -> int:
        """Returns how many turns they have."""
        created = self.send("post", f"{SHOP}channels/", kind="web", name="Site")
        channel = Channel.across_organizations.get(pk=created["id"])
        for number, texts in enumerate(_CONVERSATIONS):
            for text in texts:
                receive(channel, [Incoming(f"customer-{number}", text, Message(text=text))])
                run_due()
        waiting = Conversation.across_organizations.get(state=Conversation.State.WAITING)
        inbox.reply(self.owner, waiting, "How can I help?")
        self.send("put", f"{SHOP}skills/order/", definition=_flow("order") | {"name": "Orders"})
        count_for(self.specialist, inf)
        traffic.keep_originals()
        return Turn.across_organizations.count()


def add_tallies() -> None:
    """For the copies, as the job would have left them."""
    days: dict[date, Counter[str]] = defaultdict(Counter)
    for episode in Episode.across_organizations.iterator():
        days[episode.started_at.date()].update(counts_of(episode))
    owners = Tally.across_organizations.values("organization_id", "specialist_id")[0]
    for day, counts in days.items():
        Tally.across_organizations.update_or_create({"counts": +counts}, day=day, **owners)


@contextmanager
def windows_shrunk(factor: int) -> Iterator[None]:
    """Many pages read a fixed number of the latest rows. A shorter history fills smaller ones."""
    with ExitStack() as stack:
        for module, names in _WINDOWS.items():
            for name in names:
                stack.enter_context(patch.object(module, name, getattr(module, name) // factor))
        yield


def _flow(keyword: str) -> dict[str, Any]:
    return {"name": keyword, "trigger": {"keywords": [keyword]}, "steps": _FLOWS[keyword]}
