from skills.actions.audit import record
from skills.admin import paging
from skills.models import AuditEntry
from tests.admin_client import ACME


def test_a_long_list_is_counted_only_a_little_way_ahead(operator, owner, monkeypatch):
    monkeypatch.setattr(paging, "MOST_COUNTED", 60)
    AuditEntry.across_organizations.all().delete()
    for _ in range(130):
        record(owner.actor, "organization.create", owner.organization)
    for asked, shown in [
        ("junk", "1–50 of over 60"),
        ("2", "51–100 of over 110"),
        ("3", "101–130 of 130"),
        ("9" * 18, "101–130 of 130"),
    ]:
        assert shown in operator.get(f"{ACME}audit/", {"page": asked}).text
