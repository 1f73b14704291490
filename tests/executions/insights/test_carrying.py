from tests.admin_client import ACME
from tests.definitions import guidance
from tests.executions.outcomes.helpers import judged

TEXT = "do you sell iphones"


def test_a_message_with_carried_guidance_is_a_miss_everywhere(api, operator):
    api.publish("warranty", guidance("warranty"))
    api.configure(guidance_carry_turns=1)
    api.say("is there a warranty")
    turn = api.say(TEXT)
    assert turn["source_refs"] and "Do not invent" in turn["prompt"]["text"]

    assert [group["texts"] for group in api.ok("get", "misses/")["results"]] == [[TEXT]]
    api.ok("post", "skills/", {"slug": "phones", "definition": guidance("iphone")})
    (move,) = api.ok("get", "skills/phones/impact/")["gained"]
    assert (move["text"], move["before"]) == (TEXT, None)

    assert judged() == ["unhelped"]
    listed = operator.get(f"{ACME}conversations/", {"happened": "no_match"}).context["turns"]
    assert [(words, result) for _, words, result, _ in listed] == [(TEXT, "No skill matched")]
    why = operator.get(f"{ACME}turns/{turn['id']}/why/").context
    assert why["explanation"].detail.startswith("No skill matched")
    assert why["side"] == "examples"
