"""What the conversations on each service are about."""

from executions.models import ChannelMessage, Conversation
from tests.definitions import ask, end, flow


def publish_choice(api, *options, **ending):
    """`size` asks for one of the (value, label) pairs, and ends or hands over."""
    choice = {"type": "choice", "options": [{"value": v, "label": label} for v, label in options]}
    last = {"id": "last", "type": "transfer", **ending} if ending else end("last", "Done")
    api.publish("size", flow("size", ask("size", "last", prompt="Which?", validation=choice), last))


def publish_echo(api):
    steps = ask("words", "last", prompt="What?"), end("last", "Got {{collected_data.words}}")
    api.publish("echo", flow("echo", *steps))


def the_conversation():
    return Conversation.across_organizations.get()


def stored(sender):
    return list(ChannelMessage.across_organizations.filter(sender=sender).order_by("number"))
