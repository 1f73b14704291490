from tests.definitions import ask, end, flow
from tests.executions.channels.customers import add_channel, work
from tests.executions.channels.web.visitors import Browser


def test_a_visitor_goes_through_a_flow_and_rates_it(api, specialist):
    api.publish("order", flow("order", ask("number", "bye", prompt="Which?"), end("bye", "Thanks")))
    visitor = Browser(add_channel(specialist)).arrives()
    assert visitor.reads() == []

    visitor.writes("my order", message_id="first")
    assert visitor.polls()["reply_due"]
    work()
    page = visitor.polls()
    own, question = page["results"]
    assert (own["from"], own["text"], own["message_id"]) == ("customer", "my order", "first")
    assert (question["from"], question["text"], question["language"]) == ("bot", "Which?", "en")
    assert (page["state"], page["reply_due"]) == ("bot", False)

    _, thanks = visitor.says("123", in_reply_to=question["question_id"])
    assert (thanks["text"], thanks["can_be_rated"], thanks["helpful"]) == ("Thanks", True, None)
    rating = {"message": thanks["id"], "helpful": True}
    assert visitor.request("post", "ratings/", rating).json() == rating
    assert visitor.reads() == []
    second_tab = Browser(visitor.channel, visitor.token)
    assert [each["helpful"] for each in second_tab.polls()["results"]] == [None, None, None, True]
