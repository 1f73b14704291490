"""By spelling alone, a message must share its subject with a skill, and not just its frame."""

import pytest

from skillengine.example_shop.loader import add_shop
from skills.models import Specialist
from tests.api_client import Api
from tests.definitions import ask, flow
from tests.skills.semantic.samples import CHINESE_REFUND, REFUND, evaluate, matched, slugs, taught

RETURN = [
    "أريد إعادة هذا المنتج",
    "أريد إرجاع الطلب",
    "أرغب في إعادة السلعة",
    "أود إرجاع ما اشتريته",
]
RUSSIAN = ["Я хочу вернуть товар", "Хочу оформить возврат", "Как вернуть покупку?"]


@pytest.mark.parametrize(
    ("examples", "requests", "others"),
    [
        (RETURN, ["أريد إعادة الغلاية", "إرجاع المنتج"], ["أريد وظيفة", "أريد إعانة", "أريد"]),
        (CHINESE_REFUND, ["我想申请退款"], ["我想要工作", "可以吗"]),
        (RUSSIAN, ["хочу вернуть", "Я хочу вернуть чайник"], ["Я хочу работу", "Хочу пиццу"]),
        (["返品したいです", "返金してほしいです"], ["返品したい"], ["仕事したいです"]),
    ],
    ids=["Arabic", "Chinese", "no list", "Japanese"],
)
def test_a_frame_matches_nothing_in_an_unread_script(model, api, examples, requests, others):
    api.publish("returns", taught(examples))
    assert [text for text in requests + others if matched(api, text)] == requests


def test_wanting_something_else_starts_none_of_the_shops_flows(db, use_model):
    use_model("english")
    shop = Api(Specialist.objects.of(add_shop().id).get())
    for text in ("أريد وظيفة", "أريد المساعدة", "أود السفر", "أريد رقم المدير"):
        assert matched(shop, text) == []
    assert matched(shop, "أريد أن أعيد المنتج") == ["return-item"]


def test_a_frame_matches_nothing_with_no_model(api):
    api.publish("refund", taught(REFUND))
    texts = ["can I get a refund", "I want a job", "Can I get a coffee?", "How do I get there"]
    assert [text for text in texts if matched(api, text)] == texts[:1]


def test_an_example_may_be_all_framing_words(api):
    api.publish("about", taught(["Who are you?", "What can you do?"]))
    assert matched(api, "and who are you") == ["about"]


def test_a_narrow_match_gives_guidance_but_starts_no_flow(api):
    narrow = "my money is gone"
    api.publish("refund", taught(REFUND))
    assert matched(api, narrow) == ["refund"]
    api.publish("refund", flow("", ask("a")) | {"trigger": {"examples": REFUND}})
    answer = evaluate(api, narrow)
    assert (answer["matches"], slugs(answer["near_misses"])) == ([], ["refund"])
    assert evaluate(api, "can I get a refund")["outcome"] == "flow"
