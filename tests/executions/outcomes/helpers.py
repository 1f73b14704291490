from executions.models import Episode
from executions.outcomes.changes import specialists_with_changes
from executions.outcomes.counting import count_for
from tests.executions.channels.web.visitors import Browser


def count():
    """A round of the job."""
    for specialist in specialists_with_changes():
        assert count_for(specialist, 60)


def report(api, days=30):
    count()
    return api.ok("get", "outcomes/", {"days": days})


def outcomes(api):
    return {name: count for name, count in report(api)["total"]["outcomes"].items() if count}


def visitor_of(channel):
    return Browser(channel).arrives()


def rate(visitor, message, helpful):
    response = visitor.request("post", "ratings/", {"message": message["id"], "helpful": helpful})
    assert response.status_code == 200, response.content


def judged():
    """How every conversation has gone so far, oldest first."""
    count()
    return [each.outcome for each in Episode.across_organizations.order_by("started_at")]
