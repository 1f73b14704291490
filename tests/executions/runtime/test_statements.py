"""What a turn asks of the database, and that plain SQL writes what the ORM reads."""

from datetime import UTC, datetime, timedelta, timezone

import pytest
from django.db import connection

from executions.models import Thread
from skills.models.plain_sql import PlainSql
from tests.definitions import ask, end, flow


def test_a_flows_turn_is_five_statements_in_and_around_one_transaction(api):
    api.publish("order", flow("order", ask("number", "name"), ask("name", "done"), end("done")))
    api.say("order", "compiles the catalog")
    verbs = []

    def note(execute, sql, *rest):
        verbs.append(sql.split()[0])
        return execute(sql, *rest)

    for text, thread_write in [("order", "INSERT"), ("7", "UPDATE"), ("Sam", "UPDATE")]:
        verbs.clear()
        with connection.execute_wrapper(note):
            api.say(text, message_id=text)
        # Inside a test's transaction, savepoints stand for BEGIN and COMMIT.
        assert verbs == ["SELECT", "SELECT", "SAVEPOINT", thread_write, *["INSERT"] * 2, "RELEASE"]


@pytest.mark.parametrize(
    "moment",
    [
        datetime(2026, 3, 1, tzinfo=UTC),
        datetime(2026, 3, 1, 1, 2, 3, 40, tzinfo=timezone(timedelta(hours=4))),
    ],
)
def test_the_orm_finds_a_time_and_json_that_plain_sql_wrote(api, moment):
    api.say("hello")
    thread, memory = Thread.across_organizations.get(), {"é?%s": [1e30, 2**63, None, "\u2028'"]}
    sql = "UPDATE executions_thread SET updated_at = :at, memory = :memory WHERE id = :id"
    PlainSql().run(sql, {"at": moment, "memory": memory, "id": thread.id})
    assert Thread.across_organizations.get(updated_at=moment).memory == memory
