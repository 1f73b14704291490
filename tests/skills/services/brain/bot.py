"""A specialist that writes its own replies, with a scripted model and a few articles."""

from dataclasses import replace

from skills.services.brain.calls import Attempt, ModelAnswer, ModelCall, ModelResult, ToolRequest
from skills.services.knowledge import Found, Passage, Source
from tests.definitions import guidance
from tests.skills.services.conversation.bookings import Desk

GIFTS = Passage(Source("a1", "Gift wrap", "https://example.com/gifts"), "It costs 3 USD.", 0.7)
DOWN = ModelResult(attempts=[Attempt("main", error="It is down.")], error="It is down.")
HOURS = guidance("opening hours", answer="We open at nine.", title="Opening hours")
ORDERS = guidance(
    "parcel", tools=["look", "book"], red_lines=[{"rule": "No", "pattern": "promise"}]
)


class Articles:
    def __init__(self, *passages):
        self.passages = passages

    def search(self, text, language):
        return Found([each for each in self.passages if "gift" in text])


def text(words):
    return ModelResult(ModelAnswer(words), [Attempt("main")])


def asks(*requests, **one):
    """`asks(look={"order": "1"})`, or pairs of a name and arguments."""
    pairs = enumerate([*requests, *one.items()])
    requests = [ToolRequest(f"r{number}", *pair) for number, pair in pairs]
    return ModelResult(ModelAnswer(requests=requests), [Attempt("main")])


class Bot(Desk):
    """With `script`, it has a model, which gives those results in order."""

    def __init__(self, *script, skills=None, articles=(GIFTS,), **settings):
        settings = {"answered_by": "engine", "model": "main" if script else None, **settings}
        super().__init__({"hours": HOURS, "orders": ORDERS, **(skills or {})}, **settings)
        self.catalog = replace(self.catalog, knowledge=Articles(*articles))
        self.script, self.asked = list(script), []

    def perform(self, wait):
        if not isinstance(wait, ModelCall):
            return super().perform(wait)
        self.asked.append(wait)
        return self.script.pop(0)
