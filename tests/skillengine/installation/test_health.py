import pytest
from django.db.migrations.recorder import MigrationRecorder

PROBE = """
from django.test import Client
client = Client(headers={"Host": "localhost"})
health, ready = client.get("/healthz"), client.get("/readyz")
print(health.status_code, ready.status_code, ready.json()["detail"])
"""


@pytest.mark.parametrize("path", ["/healthz", "/healthz/", "/readyz", "/readyz/"])
def test_health_needs_no_key(client, db, path):
    response = client.get(path)
    assert (response.status_code, response.json()) == (200, {"status": "ok"})


def test_not_ready_with_a_migration_missing(client, db):
    MigrationRecorder.Migration.objects.filter(app="executions").delete()
    response = client.get("/readyz")
    assert (response.status_code, response.json()["code"]) == (503, "unavailable")
    assert response["Content-Type"] == "application/problem+json"


def test_still_ready_when_a_newer_release_has_migrated(client, db):
    MigrationRecorder.Migration.objects.create(app="skills", name="9999_newer")
    assert client.get("/readyz").status_code == 200


def test_up_but_not_ready_on_an_empty_database(machine):
    assert "200 503 The database is not migrated." in machine.run("shell", "-c", PROBE).stdout


def test_up_but_not_ready_when_the_database_is_down(machine, dead_database_url):
    result = machine.run("shell", "-c", PROBE, DATABASE_URL=dead_database_url)
    assert "200 503 The database does not answer." in result.stdout
