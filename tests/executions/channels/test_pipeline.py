from tests.definitions import ask, end, flow
from tests.executions.channels.customers import Customer, add_channel


def test_a_repeated_message_is_taken_once(api, specialist):
    api.publish("order", flow("order", ask("number", "bye", prompt="Which?"), end("bye", "Thanks")))
    customer = Customer(add_channel(specialist))

    customer.says("my order", message_id="1")
    customer.says("my order", message_id="1")

    assert customer.transcript == [("customer", "my order"), ("bot", "Which?")]
