from datetime import timedelta

import pytest
from django.utils import timezone

from skillengine.example_shop.loader import add_shop
from skills.models import Specialist
from tests.api_client import Api


@pytest.fixture
def shop(db):
    return Api(Specialist.objects.of(add_shop().id).get())


def test_every_skill_is_published_with_no_warnings(shop):
    skills = [
        shop.ok("get", f"skills/{skill['slug']}/") for skill in shop.ok("get", "skills/")["results"]
    ]
    assert sorted(skill["kind"] for skill in skills) == ["flow"] * 2 + ["guidance"] * 3
    for skill in skills:
        assert (skill["published_version"], skill["errors"], skill["warnings"]) == (1, [], [])


def test_adding_it_again_keeps_what_operators_changed(shop):
    shop.configure(persona="Changed")
    shop.ok("delete", "skills/payment/")
    add_shop()
    assert shop.ok("get", "")["persona"] == "Changed"
    assert len(shop.ok("get", "skills/")["results"]) == 4


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("Can I get a refund for my order?", "refund-policy"),
        ("كيف يمكنني استرداد المبلغ؟", "refund-policy"),
        ("Do you ship to Kuwait?", "shipping"),
        ("كم تكلفة الشحن؟", "shipping"),
        ("How do I pay for my order?", "payment"),
        ("ما طرق الدفع؟", "payment"),
        ("When will my order be delivered?", "order-status"),
        ("My order came broken, I want a refund", "damaged-item"),
        ("وصل طلبي مكسورًا", "damaged-item"),
    ],
)
def test_a_question_reaches_its_skill(shop, text, skill):
    assert shop.say(text)["matches"][0]["skill"] == skill


@pytest.mark.parametrize(
    ("opening", "number", "words", "days"),
    [
        ("where is my order?", "23456789", "being packed", 6),
        ("where is my order?", "34567890", "was delivered", -5),
        ("أين طلبي؟", "23456789", "قيد التجهيز", 6),
        ("أين طلبي؟", "45678901", "تم تسليم", -45),
    ],
)
def test_an_unknown_order_is_asked_again(shop, opening, number, words, days):
    shop.say(opening)
    unknown = shop.say("99999999")
    assert unknown["action"] == "ask"
    assert "99999999" in unknown["reply"]
    found = shop.say(number)
    assert found["action"] == "end"
    assert words in found["reply"]
    assert str(timezone.localdate() + timedelta(days)) in found["reply"]


@pytest.mark.parametrize(
    ("opening", "way_out", "action"),
    [
        ("where is my order?", "talk to a human", "transfer"),
        ("where is my order?", "cancel", "end"),
        ("أين طلبي؟", "التحدث مع موظف", "transfer"),
        ("أين طلبي؟", "إلغاء", "end"),
    ],
)
def test_the_ways_out_that_it_offers_work(shop, opening, way_out, action):
    shop.say(opening)
    assert way_out in shop.say("99999999")["reply"]
    assert shop.say(way_out)["action"] == action


@pytest.mark.parametrize(
    ("opening", "choice"), [("It arrived damaged", "a refund"), ("المنتج تالف", "استرداد المبلغ")]
)
def test_a_damaged_item_ends_in_a_transfer(shop, opening, choice):
    assert len(shop.say(opening)["messages"][-1]["choices"]) == 2
    shop.say(choice)
    turn = shop.say("a@example.com")
    assert (turn["action"], turn["transfer"]["priority"]) == ("transfer", "HIGH")
    assert turn["execution"]["collected_data"] == {"remedy": "refund", "email": "a@example.com"}


def test_a_chargeback_goes_to_a_person(shop):
    assert shop.say("I will file a chargeback")["transfer"]["code"] == "escalated"
