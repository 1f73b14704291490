from datetime import datetime, timedelta

import pytest
from babel.dates import format_date
from django.utils import timezone

from skillengine.example_shop import codes, orders, visits
from skillengine.example_shop.loader import add_shop
from skills.models import Specialist
from skills.tools import ToolError
from tests.example_shop import open_shop


@pytest.fixture
def shop(db):
    return open_shop()


def test_every_skill_is_published_with_no_warning_but_of_its_arabic(model, shop):
    skills = [
        shop.ok("get", f"skills/{skill['slug']}/") for skill in shop.ok("get", "skills/")["results"]
    ]
    assert sorted(skill["kind"] for skill in skills) == ["flow"] * 7 + ["guidance"] * 3
    for skill in skills:
        assert (skill["published_version"], skill["errors"]) == (1, [])
        of_arabic = ["cannot read Arabic" in each["message"] for each in skill["warnings"]]
        is_unread = model == "english" and "trigger" in skill["definition"]
        assert of_arabic == ([True] if is_unread else []), skill["warnings"]
        assert len(skill["definition"].get("steps", [])) <= 12


def test_adding_it_again_keeps_what_operators_changed(shop):
    shop.configure(persona="Changed")
    shop.ok("delete", "skills/payment/")
    add_shop()
    assert shop.ok("get", "")["persona"] == "Changed"
    assert len(shop.ok("get", "skills/")["results"]) == 9


@pytest.mark.parametrize(
    ("text", "skill"),
    [
        ("Can I get a refund for my order?", "refund-policy"),
        ("كيف يمكنني استرداد المبلغ؟", "refund-policy"),
        ("What is your return policy?", "refund-policy"),
        ("ما سياسة الإرجاع؟", "refund-policy"),
        ("I want to return my order for a refund", "return-item"),
        ("أريد إرجاع طلبي", "return-item"),
        ("Do you ship to Kuwait?", "shipping"),
        ("كم تكلفة الشحن؟", "shipping"),
        ("How do I pay for my order?", "payment"),
        ("ما طرق الدفع؟", "payment"),
        ("When will my order be delivered?", "order-status"),
        ("My order came broken, I want a refund", "damaged-item"),
        ("وصل طلبي مكسورًا", "damaged-item"),
    ],
)
def test_a_question_reaches_its_skill(model, shop, text, skill):
    assert shop.say(text)["matches"][0]["skill"] == skill


def test_a_paraphrase_reaches_its_skill_and_small_talk_none(db, use_model, request):
    use_model("english")
    shop = request.getfixturevalue("shop")
    for text, skills in {
        "my purchase has not come yet": ["order-status"],
        "can I come to your store on Friday?": ["book-visit"],
        "has my stuff left the warehouse yet": ["order-status"],
        "the things I ordered never showed up": ["order-status"],
        "the lamp is smashed and doesn't turn on": ["damaged-item"],
        "who won the football match?": [],
        "hello": [],
    }.items():
        assert [match["skill"] for match in shop.say(text, text)["matches"]] == skills, text


@pytest.mark.parametrize(
    ("opening", "number", "words", "days"),
    [
        ("where is my order?", "23456789", "being packed", 6),
        ("where is my order?", "34567890", "was delivered", -5),
        ("أين طلبي؟", "23456789", "قيد التجهيز", 6),
        ("أين طلبي؟", "45678901", "تم تسليم", -45),
    ],
)
def test_an_unknown_order_is_asked_again(shop, monkeypatch, opening, number, words, days):
    now = timezone.now()
    monkeypatch.setattr(timezone, "now", lambda: now)  # midnight may pass meanwhile
    shop.say(opening)
    unknown = shop.say("99999999")
    assert unknown["action"] == "ask"
    assert "99999999" in unknown["reply"]
    found = shop.say(number)
    assert found["action"] == "end"
    assert words in found["reply"]
    day = timezone.localdate() + timedelta(days)
    assert format_date(day, "full", found["language"]) in found["reply"]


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


@pytest.mark.parametrize("now", ["2027-12-31T23:59:59Z", "2028-02-29T00:00:00Z"])
@pytest.mark.parametrize(("days_ago", "action"), [(30, "ask"), (31, "end")])
def test_the_thirtieth_day_is_the_last_for_a_return(shop, monkeypatch, now, days_ago, action):
    monkeypatch.setattr(timezone, "now", lambda: datetime.fromisoformat(now))
    monkeypatch.setitem(orders._ORDERS, "56789012", ("delivered", -days_ago, ["KTL-01"]))
    assert shop.say("I want to return order 56789012")["action"] == action


def kettles(number, quantity):
    return {"order": {"number": number}, "items": [{"sku": "KTL-01", "quantity": quantity}]}


@pytest.mark.parametrize(
    ("tool", "arguments", "cause"),
    [
        (orders.create_return, kettles("34567890", 1), "does not hold"),
        (orders.create_return, kettles("45678901", 2), "does not hold"),
        (orders.create_return, kettles("45678901", 0), "items.0.quantity"),
        (visits.free_slots, {"day": "soon"}, "day"),
        (visits.book_slot, {"day": "2020-01-01", "time": "10:00"}, "not free"),
        (codes.send_code, {}, "phone"),
        (codes.check_code, {"phone": "", "code": ""}, "phone"),
    ],
)
def test_a_sample_tool_names_what_is_wrong(tool, arguments, cause):
    with pytest.raises(ToolError, match=cause):
        tool(arguments)


@pytest.mark.parametrize(
    ("text", "words", "source"),
    [
        ("how much is shipping?", "3 to 5 working days", None),
        ("ما طرق الدفع؟", "الدفع عند الاستلام", None),
        ("how long is the warranty on the kettle?", "two-year", "en/warranty"),
        ("can I put the mugs in the dishwasher?", "stoneware", "en/mug-care"),
        ("كم مدة الضمان؟", "سنتان", "ar/warranty"),
        ("who won the football match?", "I'm not sure", None),
    ],
)
def test_it_answers_with_no_language_model(model, shop, text, words, source):
    turn = shop.say(text)
    assert (words in turn["reply"], turn["degraded"]) == (True, False)
    urls = [each["url"] for each in turn["sources"]]
    assert urls == ([f"https://example.com/help/{source}"] if source else [])
    assert all(url in turn["reply"] for url in urls)


def test_the_multilingual_model_answers_in_the_customers_language_or_not_at_all(
    db, use_model, request
):
    use_model("multilingual")
    shop = request.getfixturevalue("shop")
    for text, source in {
        "الغلاية عليها ضمان؟": "ar/warranty",
        "الكوب يدخل المايكرويف؟": "ar/mug-care",
        "كم واط اللمبة": "ar/lamp-bulb",
        "نسيت الباسورد": "ar/password",
        "will the price show if it is a gift": "en/gift-wrapping",
        "عندكم وظائف": None,
        "ابغى احجز طيارة": None,
        "وش اسمك": None,
        "do you sell sofas": None,
    }.items():
        found = shop.ok("post", "articles/search/", {"text": text})["results"]
        urls = [shop.ok("get", f"articles/{each['id']}/")["url"] for each in found[:1]]
        assert urls == ([f"https://example.com/help/{source}"] if source else []), text


def test_a_shop_that_was_given_another_slug_gets_a_new_one_beside_it(db):
    specialists = Specialist.objects.of(add_shop().id)
    specialists.update(slug="mine")
    add_shop()
    assert set(specialists.values_list("slug", flat=True)) == {"mine", "shop"}
