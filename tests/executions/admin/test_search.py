from executions.admin.search import pattern_for
from executions.models import Turn
from skills.services import limits
from tests.skills.services.text.test_spellings import ALIKE, APART


def finds(query, text):
    turns = Turn.across_organizations.all()
    turns.update(text=f"so, {text} now")
    return turns.filter(text__regex=pattern_for(query)).exists()


def test_history_is_searched_in_every_spelling(api):
    api.say("anything")
    for one, other in [*ALIKE, ("check in", "check-in"), ("didnt", "didn’t"), ("ﬁle", "file")]:
        assert finds(one, other), (one, other)
        assert finds(other, one), (other, one)
    for one, other in APART:
        assert not finds(one, other), (one, other)
        assert not finds(other, one), (other, one)


def test_the_longest_search_is_a_pattern_that_the_database_takes(api):
    api.say("anything")
    for piece in ("a", "ss", "oe-", "退", "\\^[&&|~"):
        query = (piece * limits.THREAD_NAME_CHARS)[: limits.THREAD_NAME_CHARS]
        assert finds(query, query)
        assert not finds(query, query[:-2])
