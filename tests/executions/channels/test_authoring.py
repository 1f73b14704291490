from skills.catalog.status import Statuses
from tests.definitions import guidance
from tests.executions.channels.customers import add_channel


def test_with_a_channel_and_no_model_an_author_is_told_that_instructions_reach_nobody(
    api, operator, specialist
):
    def signs():
        specialist.refresh_from_db()
        warnings = Statuses(specialist).report(specialist.skills.get()).warnings
        listed = operator.get("/admin/orgs/acme/specialists/support/").text
        return [each.path for each in warnings], "No answer" in listed

    api.publish("refunds", guidance("refund"))
    assert signs() == ([], False)
    add_channel(specialist)
    assert signs() == (["answer"], True)
