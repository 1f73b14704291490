"""The home page's figures, the lists behind them, and a new specialist's checklist."""

import html
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from executions.templatetags.outcomes import percent
from skills.models import Specialist
from tests.admin_client import ACME, SUPPORT, logged_in
from tests.api_client import Api
from tests.definitions import guidance
from tests.executions.channels.customers import add_channel
from tests.executions.outcomes.helpers import count

NEW = f"{ACME}specialists/new/"


def test_each_figure_and_day_leads_to_as_many_conversations(shop, operator, clock):
    for thread, text in enumerate(["hours", "hours", "refund", "order", "talk to a human"]):
        shop.say(text, f"t{thread}")
    clock.pass_(days=1)
    shop.say("<b>hours</b>", "<i>today</i>")
    count()
    page = operator.get(ACME).text
    assert "2 of 5 ended, 1 still open" in page
    assert "Published: refunds version 1, hours version 1, order version 1." in page

    def listed(address):
        return len(operator.get(html.unescape(address)).context["episodes"])

    counted = re.findall(r'<li[^>]*><a href="([^"]+)">[^\n]*?<strong>(\d+)</strong>', page)
    assert len(counted) == 7
    assert [listed(address) for address, _ in counted] == [int(each) for _, each in counted]
    days = re.findall(r'href="([^"]+until=[^"]+)"', page)
    assert (len(days), [listed(day) for day in days[-3:]]) == (30, [0, 5, 1])
    assert "&lt;b&gt;hours" in operator.get(html.unescape(days[-1])).text


@pytest.mark.parametrize("plot", ["hand_overs", "ratings", "waiting", "tokens", "junk"])
def test_every_plot_is_drawn_for_every_period(shop, operator, plot):
    shop.say("talk to a human")
    count()
    for days, bars in [("7", 7), ("90", 90), ("junk", 30)]:
        assert operator.get(ACME, {"plot": plot, "days": days}).text.count("until=") == bars


def test_a_newcomer_is_told_that_their_chat_is_being_counted_and_then_open(shop, operator):
    assert "No conversations yet" in operator.get(ACME).text
    shop.say("hours")
    assert "being counted" in operator.get(ACME).text
    count()
    assert "1 still open" in operator.get(ACME).text


def test_the_home_page_counts_no_history(shop, operator):
    shop.say("hours")
    count()
    with CaptureQueriesContext(connection) as captured:
        operator.get(ACME)
    reading = [q["sql"] for q in captured if re.search("executions_(turn|episode)", q["sql"])]
    assert ["LIMIT 1" in sql and "COUNT(" not in sql for sql in reading] == [True]


def test_a_share_is_not_rounded_to_all_or_none():
    assert [percent(each) for each in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "1%",
        "50%",
        "99%",
        "100%",
    ]


@pytest.fixture
def new(operator):
    operator.post(f"{ACME}new-specialist/", {"name": "New", "default_language": "en"})
    return Specialist.across_organizations.get(slug="new")


def ticks(client):
    (card,) = client.get(ACME).context["cards"]
    return card["steps"] and [step.is_done for step in card["steps"]]


def test_the_checklist_ticks_by_itself_and_goes_for_good(new, operator):
    api = Api(new)
    assert ticks(operator) == [False] * 4
    api.publish("refunds", guidance("refund"))
    article = api.ok("post", "articles/", {"title": "Returns", "text": "Within 30 days."})
    assert ticks(operator) == [True, True, False, False]
    operator.post(f"{NEW}skills/refunds/chat/", {"text": "refund"})
    assert ticks(operator) == [True, True, True, False]
    assert "Put it on a site" in operator.get(NEW).text
    add_channel(new)
    assert ticks(operator) is None
    api.ok("delete", f"articles/{article['id']}/")
    assert "First steps" not in operator.get(NEW).text


def test_a_hosts_first_message_ticks_the_last_two(new, operator):
    Api(new).say("hello")
    assert ticks(operator) == [False, False, True, True]


def test_the_checklist_is_for_authors_and_can_be_dismissed(new, operator, teammate):
    assert ticks(logged_in(teammate)) is None
    assert operator.post(f"{NEW}checklist/dismiss/", {"from": "home"}).url == ACME
    assert ticks(operator) is None


def test_a_specialist_from_an_earlier_release_has_no_checklist(specialist, operator):
    assert "First steps" not in operator.get(SUPPORT).text
