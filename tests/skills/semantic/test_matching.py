import pytest

from tests.definitions import guidance, when
from tests.skills.semantic.samples import (
    CHINESE_REFUND,
    HOURS,
    NO_REFUND,
    REFUND,
    evaluate,
    matched,
    slugs,
    taught,
)


@pytest.mark.parametrize("has_company", [False, True])
@pytest.mark.parametrize(
    ("examples", "request_", "other"),
    [
        (CHINESE_REFUND, "能退吗", "今天天气怎么样"),
        (REFUND, "هل يمكنني استرداد أموالي؟", "كيف الطقس اليوم؟"),
        (REFUND, "أريد استرداد المبلغ", "من فاز بالمباراة؟"),
    ],
)
def test_the_multilingual_model_takes_a_paraphrase_in_any_script(
    use_model, api, examples, request_, other, has_company
):
    use_model("multilingual")
    api.publish("refund", taught(examples))
    if has_company:
        api.publish("hours", taught(HOURS))
    assert matched(api, request_) == ["refund"]
    assert matched(api, other) == []


@pytest.mark.parametrize("name", ["none", "english", "multilingual"])
def test_a_counter_example_stops_its_close_variants_and_not_the_request(use_model, api, name):
    use_model(name)
    api.publish("refund", taught(REFUND))
    assert matched(api, NO_REFUND) == ["refund"]
    api.publish("refund", taught(REFUND, counter=[NO_REFUND]))
    variants = [
        "Hello there, I don't want a refund, just some advice",
        "i do NOT want a refund!",
        "No refund please",
        "I really do not want a refund",
        "I do not want any refund",
        "I don't want a refund",
        "I don’t want a refund",
        "I dont want a refund",
    ]
    if name != "none":
        variants += ["I do not need a refund"]
    assert [text for text in [NO_REFUND, *variants] if matched(api, text)] == []
    for text in ("I want a refund", "I really want a refund"):
        assert matched(api, text) == ["refund"]


@pytest.mark.parametrize("examples", [[], REFUND])
def test_a_counter_example_stops_a_keyword(model, api, examples):
    api.publish("refund", taught(examples, "refund", counter=[NO_REFUND]))
    for text in ("I do NOT want a refund.", "Thanks, but I don't want a refund for it"):
        assert matched(api, text) == []
    for text in ("I want a refund", "I do not want it, refund me"):
        assert matched(api, text) == ["refund"]


@pytest.mark.parametrize("message", ["Are you open on Sunday?", "Are you open on Sunday mornings?"])
def test_a_counter_example_keeps_no_other_skill_from_the_message(shop, message):
    shop.publish("refund", taught(REFUND, counter=[message]))
    assert matched(shop, message) == ["hours"]


def test_the_trace_names_a_countered_skill_among_many(api):
    api.publish("refund", taught(REFUND, counter=[NO_REFUND]))
    for letter in "abcdefghij":  # a counter-example's own skill scores lowest of all
        api.publish(f"other-{letter}", taught([f"{letter * 9} really"]))
    api.say("I really do not want a refund")
    (turn,) = api.ok("get", "../../turns/")["results"]
    assert [each["countered"] for each in turn["trace"] if each["type"] == "matched"] == [
        ["refund"]
    ]


def test_skills_that_share_examples_are_told_apart_by_conditions(shop):
    for tier in ("gold", "basic"):
        shop.publish(tier, taught(REFUND, conditions=[when("context.tier", "eq", tier)]))
    shop.ok("delete", "skills/refund/")
    for tier in ("gold", "basic"):
        answer = evaluate(shop, "can I get a refund please", context={"tier": tier})
        assert (slugs(answer["matches"]), slugs(answer["near_misses"])) == ([tier], ["hours"])


def test_near_misses_are_the_three_best_that_fell_short(shop):
    for slug in ("apples", "bicycles", "candles"):
        shop.publish(slug, taught([f"do you sell {slug}"]))
    answer = shop.say("can I get a refund please")
    (match,) = answer["matches"]
    assert (match["skill"], match["hits"], match["intent"]) == ("refund", [], False)
    scores = [each["score"] for each in [match, *answer["near_misses"]]]
    assert len(scores) == 4
    assert scores == sorted(scores, reverse=True)
    assert answer["near_misses"][0].keys() == match.keys()


@pytest.mark.parametrize(
    "text", ["Who painted Guernica?", "", "👍", "12345678", pytest.param("ß" * 20_000, id="long")]
)
def test_it_abstains_on_what_no_skill_is_about(shop, text):
    answer = shop.say(text)
    assert (answer["matches"], answer["abstain"], answer["degraded"]) == ([], True, False)


def test_each_strictness_takes_more_than_the_last(shop):
    words = ["can", "I", "get", "my", "money", "back"]
    tail = "for the blue garden chair that my neighbour painted during last summer's big festival"
    texts = [" ".join(words[:n] + tail.split()[:m]) for n in range(2, 7) for m in range(0, 14, 2)]
    taken = []
    for strictness in ("off", "strict", "balanced", "lenient"):
        shop.configure(match_by_meaning=strictness)
        taken.append({text for text in texts if matched(shop, text)})
    assert set() == taken[0] < taken[1] < taken[2] < taken[3]


def test_off_gives_no_scores(shop):
    shop.publish("refund", taught(REFUND, "refund"))
    assert evaluate(shop, "a refund")["matches"][0]["score"] > 0
    shop.configure(match_by_meaning="off")
    answer = evaluate(shop, "a refund")
    assert (answer["matches"][0]["score"], answer["near_misses"]) == (None, [])


def test_a_skill_without_examples_matches_as_it_did(model, api):
    api.publish("plain", guidance("invoice"))
    texts = ["my invoice", "my bill", "invoise"]
    before = [evaluate(api, text)["matches"] for text in texts]
    api.publish("hours", taught(HOURS))
    after = [evaluate(api, text) for text in texts]
    assert [answer["matches"] for answer in after] == before
    assert [slugs(answer["near_misses"]) for answer in after] == [["hours"]] * 3
    assert [match["score"] for match in before[0]] == [None]


def test_examples_in_a_script_that_the_model_cannot_read_match_by_spelling(shop):
    shop.publish("chinese", taught(CHINESE_REFUND))
    assert matched(shop, "我想申请退款") == ["chinese"]
    assert matched(shop, "今天天气怎么样") == []
