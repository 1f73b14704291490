from tests.definitions import ask, call, end, flow

ORDER_FLOW = flow(
    "order",
    ask("number", "found"),
    call("found", "lookup", "done", arguments={"number": "number", "source": {"value": "bot"}}),
    end("done", "Order {{number}} is {{found.status}}."),
)


def turns(api, **filters):
    """Oldest first."""
    return api.ok("get", "../../turns/", {"page_size": 200, **filters})["results"][::-1]


def executions(api, **filters):
    return api.ok("get", "../../executions/", filters)["results"]
