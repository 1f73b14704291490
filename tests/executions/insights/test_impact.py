from unittest.mock import patch

from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from executions.insights import replaying
from executions.models import Execution, Thread, Turn
from skills.semantic.encoders.onnx_encoder import OnnxEncoder
from tests.admin_client import SUPPORT, logged_in
from tests.api_client import Api
from tests.definitions import EMAIL, ask, call, flow, guidance, when
from tests.factories import SpecialistFactory
from tests.mock_tool import MockTool
from tests.skills.semantic.samples import HOURS, REFUND, matched, taught

PANEL = f"{SUPPORT}skills/mine/impact/"
MARKUP = "<img src=x onerror=alert(1)>"


def draft(api, definition):
    if api.request("get", "skills/mine/").status_code == 404:
        api.ok("post", "skills/", {"slug": "mine", "definition": definition})
    api.ok("put", "skills/mine/", {"definition": definition})


def impact(api):
    return api.ok("get", "skills/mine/impact/")


def move(text, count, before, after):
    return {"text": text, "count": count, "before": before, "after": after}


def test_gains_and_losses_are_counted_largest_first(api):
    api.publish("mine", guidance("refund"))
    api.publish("other", guidance("parcel", priority=5))
    for text in ("refund", "money", "money", "parcel money", "hello"):
        api.say(text)
    api.say("money", context={"plan": "gold"})
    draft(api, guidance("money"))
    assert impact(api) == {
        "messages": 5,
        "gained": [move("money", 3, None, "mine"), move("parcel money", 1, "other", "mine")],
        "lost": [move("refund", 1, "mine", None)],
        "other": [],
        "handed_over": [],
        "tests": {"passed": 0, "failed": 0, "results": []},
        "runs_in_progress": 0,
    }


def test_answers_in_flows_are_not_replayed_and_their_runs_are_counted(api):
    for slug, keyword in (("mine", "join"), ("other", "leave")):
        api.publish(slug, flow(keyword, ask("email", validation=EMAIL)))
        api.say(keyword, thread=slug)
        api.say("banana", thread=slug)
    draft(api, flow("banana", ask("email")))
    found = impact(api)
    assert (found["messages"], found["gained"], found["runs_in_progress"]) == (2, [], 1)


def test_only_the_latest_messages_are_replayed(api, monkeypatch):
    monkeypatch.setattr(replaying, "TURNS_READ", 4)
    monkeypatch.setattr(replaying, "MESSAGES_REPLAYED", 2)
    for text in ("hi one", "hi one", "hi two", "hi three", "hi one"):
        api.say(text)
    draft(api, guidance("hi"))
    assert impact(api)["gained"] == [
        move("hi one", 2, None, "mine"),
        move("hi three", 1, None, "mine"),
    ]


def test_it_calls_no_tool_and_stores_no_turn(api, settings):
    with MockTool({}) as tool:
        settings.SKILLENGINE_TOOL_ALLOW = [tool.address]
        api.add_tool("orders", url=tool.url, description="Orders")
        api.say("order")
        draft(api, flow("order", call("look", "orders")))
        said = {"text": "order", "tool_results": {"orders": {}}, "expect": {"skill": "mine"}}
        api.ok("post", "tests/", {"name": "Orders", "turns": [said]})
        found = impact(api)
        assert (len(found["gained"]), found["tests"]["passed"], tool.requests) == (1, 1, [])
        stored = [model.across_organizations.count() for model in (Turn, Thread, Execution)]
        assert stored == [1, 1, 0]
        api.ok("post", "skills/mine/publish/")
        api.say("order")
        assert len(tool.requests) == 1


def test_a_repeated_preview_encodes_nothing(use_model, api):
    use_model("english")
    api.publish("hours", taught(HOURS))
    for text in ("could I have my money back", "我要退款", "🙂"):
        api.say(text)
    api.ok("post", "tests/", {"name": "Hours", "turns": [{"text": "when do you open"}]})
    draft(api, taught(REFUND))
    first = impact(api)
    with patch.object(OnnxEncoder, "encode") as encode:
        assert impact(api) == first
    assert not encode.called
    assert first["gained"] == [move("could I have my money back", 1, None, "mine")]


def test_a_draft_with_errors_is_refused(api, operator):
    draft(api, guidance("hi"))
    body = {"revision": 2, "draft": {"trigger": 3}}
    operator.post(f"{SUPPORT}skills/mine/", body, content_type="application/json")
    assert api.request("get", "skills/mine/impact/").status_code == 400
    assert "cannot be worked out" in operator.get(PANEL).text


def test_the_panel_supposes_guidance_on_and_the_api_does_not(api, operator):
    api.configure(prompt_assembler_enabled=False)
    api.say(f"money {MARKUP}")
    draft(api, guidance("money"))
    assert impact(api)["gained"] == []
    page = operator.get(PANEL).text
    assert "with it on" in page
    assert "money &lt;img" in page
    assert MARKUP not in page


def test_the_panel_names_the_saved_tests_that_would_fail(api, operator):
    api.publish("mine", guidance("refund"))
    turns = [{"text": "refund", "expect": {"skill": "mine"}}]
    api.ok("post", "tests/", {"name": "Asks for it", "turns": turns})
    assert "1 saved test passes" in operator.get(PANEL).text
    draft(api, guidance("money"))
    assert "Asks for it" in operator.get(PANEL).text


def test_only_an_author_makes_a_counter_example(api, operator, teammate):
    draft(api, guidance("money"))
    assert logged_in(teammate).post(PANEL, {"text": "a"}).status_code == 403
    for text in ("", "a" * 1001):
        assert operator.post(PANEL, {"text": text}).status_code == 400
    assert operator.post(PANEL, {"text": "no money"}).status_code == 204
    api.ok("post", "skills/mine/publish/")
    assert (matched(api, "money"), matched(api, "no money")) == (["mine"], [])


WORDS = ["refund", "money", "open", "parcel"]
SENTENCES = [*REFUND[:3], *HOURS[:3], "refund my parcel", "money for an open parcel", "我要退款"]
TRAFFIC = [
    *((text, {}) for text in SENTENCES),
    ("could I get the money back", {"context": {"plan": "gold"}}),
    ("when do you open the parcel shop", {"context": {"plan": "gold"}, "language": "fr"}),
    ("hello", {"classification": {"intent": "billing"}}),
]


@st.composite
def definitions(draw):
    sentences = draw(st.lists(st.sampled_from(SENTENCES), max_size=5, unique=True))
    split = draw(st.integers(0, 1))
    trigger = {
        "keywords": draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=2, unique=True)),
        "intents": draw(st.sampled_from([[], ["billing"]])),
        "examples": sentences[split:],
        "counter_examples": sentences[:split],
        "conditions": draw(st.sampled_from([[], [], [when("context.plan", "eq", "gold")]])),
    }
    base = draw(st.sampled_from([guidance(), flow("", ask("name"))]))
    return {**base, "trigger": trigger, "priority": draw(st.sampled_from([0, 0, 1]))}


@settings(max_examples=20, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
@given(
    live=st.dictionaries(st.sampled_from(["a", "mine", "z"]), definitions(), min_size=1),
    new=definitions(),
    enabled=st.sampled_from([True, True, True, False]),
    guidance_is_on=st.sampled_from([True, True, False]),
)
def test_the_prediction_is_what_evaluate_gives_after_the_publish(
    model, organization, live, new, enabled, guidance_is_on
):
    api = Api(SpecialistFactory(organization=organization))
    api.configure(prompt_assembler_enabled=guidance_is_on)
    for thread, (text, sent) in enumerate(TRAFFIC):
        api.say(text, thread=str(thread), **sent)
    for slug, definition in live.items():
        api.publish(slug, definition)
    draft(api, new)
    api.ok("put", "skills/mine/toggle/", {"enabled": enabled})

    def takers():
        return {text: next(iter(matched(api, text, **sent)), None) for text, sent in TRAFFIC}

    before, predicted = takers(), impact(api)
    api.ok("post", "skills/mine/publish/")
    after = takers()
    moves = [*predicted["gained"], *predicted["lost"], *predicted["other"]]
    assert predicted["messages"] == len(TRAFFIC)
    assert {each["text"]: (each["before"], each["after"]) for each in moves} == {
        text: (before[text], after[text]) for text in before if before[text] != after[text]
    }
