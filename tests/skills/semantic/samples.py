from tests.definitions import guidance

REFUND = [
    "I want a refund",
    "Can I get my money back?",
    "Please refund my purchase",
    "How do I get reimbursed?",
    "I would like to return this and be refunded",
]
HOURS = [
    "When are you open?",
    "What are your opening hours?",
    "What time do you close?",
    "Are you open on Sunday?",
    "Is the shop open late tonight?",
]
CHINESE_REFUND = ["我要退款", "可以退钱吗", "怎么申请退款", "我想把钱退回来", "这个订单能退款吗"]
NO_REFUND = "I do not want a refund"


def taught(examples, *keywords, counter=(), conditions=(), **fields):
    trigger = {"examples": examples, "counter_examples": counter, "conditions": conditions}
    return guidance(*keywords, trigger=trigger, **fields)


def evaluate(api, text, **fields):
    return api.ok("post", "evaluate/", {"text": text, **fields})


def matched(api, text, **fields):
    answer = evaluate(api, text, **fields)
    assert not answer["degraded"]
    return slugs(answer["matches"])


def slugs(matches):
    return [match["skill"] for match in matches]
