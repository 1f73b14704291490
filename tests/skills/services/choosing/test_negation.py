import pytest

from skills.services import events
from skills.services.choosing.phrasing import negation_in
from tests.skills.services.chat import catalog_with
from tests.skills.services.choosing.routes import a_flow, routed, some_guidance, where

CANCEL = ["cancel", "الغاء", "الغي", "تلغ", "取消", "annul", "anul"]

NEGATED = [
    "do not cancel my order",
    "Please DON'T cancel it!",
    "dont cancel",
    "hi dont cancel my order i still want it",
    "order 10039918 dont cancel it",
    "I don't want to cancel",
    "I really don’t want my order cancelled",
    "I no longer wish to cancel",
    "I'm not trying to cancel, I have a question",
    "I didn't ask you to cancel anything",
    "I'd rather not cancel",
    "I decided not to cancel",
    "could you please not cancel my order",
    "I told you not to cancel it",
    "no need to cancel",
    "you shouldn't cancel it",
    "whatever you do, never cancel my order",
    "can I change the address without cancelling?",
    "cancel my order. no wait, don't cancel it",
    "取消订单，等等，不要取消",
    "good morning\ndon't cancel my order",
    "لا تلغي طلبي",
    "لو سمحت لا تلغوا الطلب",
    "لا أريد إلغاء الطلب",
    "ما ابغى الغي الطلب",
    "مش عايز الغي الاوردر",
    "ما تلغيش الطلب",
    "أرجو عدم إلغاء الطلب",
    "不要取消我的订单",
    "请别取消订单",
    "我不想取消订单",
    "订单先不取消",
    "我不取消了",
    "no canceles mi pedido",
    "por favor no me lo cancelen",
    "ya no quiero cancelar el pedido",
    "prefiero no cancelar",
    "n'annulez pas ma commande",
    "ne l'annule surtout pas",
    "je ne veux pas annuler ma commande",
    "je veux plus annuler",
    "merci de ne pas annuler",
]
WANTED = [
    "my order has not arrived, cancel it",
    "I can't cancel my order",
    "cancel button not working",
    "it won't let me cancel",
    "I don't know how to cancel",
    "dont see where to cancel",
    "why don't you cancel it",
    "don't forget to cancel my order",
    "if you don't cancel it I will complain",
    "I don't want it, cancel my order",
    "I don't want this anymore cancel it",
    "I don't want to wait so cancel my order",
    "cancel my order, don't ship it",
    "never received it please cancel",
    "you didn't cancel my order",
    "the shoes don't fit can I cancel",
    "لا، أريد إلغاء الطلب",
    "لا أستطيع إلغاء الطلب",
    "طلبي ما وصل ابغى الغي",
    "لا تعمل صفحة الإلغاء",
    "不要了，取消订单",
    "不想要了取消订单",
    "为什么不能取消订单",
    "要不要取消订单",
    "no puedo cancelar mi pedido",
    "no, quiero cancelar",
    "no funciona el botón de cancelar",
    "je ne peux pas annuler",
    "je n'arrive pas à annuler",
    "vous n'avez pas annulé ma commande",
]


@pytest.fixture(scope="module")
def titled():
    return catalog_with({"cancel": a_flow("Cancel an order", keywords=CANCEL)})


@pytest.fixture(scope="module")
def untitled():
    return catalog_with({"cancel": a_flow(keywords=CANCEL)})


@pytest.mark.parametrize("text", NEGATED)
def test_a_negated_flow_is_asked_about_or_else_not_started(titled, untitled, text):
    assert where(titled, text) == "negated cancel"
    assert where(untitled, text) == "generate"


@pytest.mark.parametrize("text", WANTED)
def test_a_complaint_or_a_reason_negates_nothing(titled, text):
    assert where(titled, text) == "flow cancel"


def test_a_message_is_split_around_its_negation():
    assert negation_in("Thanks, but I don't want a refund. Is there a larger size?").texts == (
        "i don't want a refund",
        "i want a refund",
        "thanks, but . is there a larger size?",
    )


def test_what_is_asked_for_instead_is_taken():
    catalog = catalog_with(
        {
            "cancel": a_flow("Cancel", keywords=["cancel"], priority=-1),
            "track": a_flow("Track", keywords=["where"]),
        }
    )
    route = routed(catalog, "don't cancel it, just tell me where it is")
    assert (route.destination, [each.slug for each in route.skills]) == ("flow", ["track"])
    assert route.outcome.all(events.Matched)[0].negated == ["cancel"]


def test_another_flow_that_the_negated_words_hit_does_not_start_either():
    catalog = catalog_with(
        {"cancel": a_flow(keywords=["cancel"]), "track": a_flow(keywords=["order"])}
    )
    assert where(catalog, "do not cancel my order") == "generate"


def test_a_keyword_that_holds_the_negation_is_meant():
    catalog = catalog_with(
        {"cancel": a_flow(keywords=["cancel"]), "keep": a_flow(keywords=["do not cancel"])}
    )
    assert where(catalog, "do not cancel my order") == "flow keep"


def test_guidance_with_no_title_is_still_given():
    catalog = catalog_with({"refund": some_guidance(keywords=["refund"])})
    assert where(catalog, "I don't want a refund") == "generate refund"


def test_a_counter_example_blocks_without_a_question():
    skill = a_flow("Cancel", keywords=["cancel"], counter_examples=["do not cancel"])
    assert where(catalog_with({"cancel": skill}), "do not cancel my order") == "generate"


def test_an_intent_is_negated_only_by_the_skills_own_words():
    catalog = catalog_with({"cancel": a_flow("Cancel", keywords=["cancel"], intents=["stop"])})
    intent = {"classification": {"intent": "stop"}}
    assert where(catalog, "don't send it", **intent) == "flow cancel"
    assert where(catalog, "don't cancel it", **intent) == "negated cancel"


def test_a_negated_skills_rule_still_hands_over():
    skill = a_flow("Cancel", keywords=["cancel"], rules=[{"keywords": ["lawyer"]}])
    route = routed(catalog_with({"cancel": skill}), "don't cancel it or I call my lawyer")
    assert route.destination == "transfer"
