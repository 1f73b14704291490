"""What the tests of replies that a model writes have in common."""

from tests.mock_model import calls

UNMATCHED = "my parcel has gone astray"  # so the model is asked which skill is meant
PLAIN = "Refunds take five days."
PARAMETERS = {"type": "object", "properties": {"order": {"type": "string"}}}


def propose_refund(api, provider, thread="t"):
    provider.script(calls("refund", {"order": "17"}), "It is on its way.")
    assert api.say("refund order 17", thread)["action"] == "ask"
