"""A page that was left open acts on what it was opened on, whoever has the slug by then."""

import re

import pytest

from skills.actions.skills import archive_skill, create_skill
from skills.models import Skill
from tests.admin_client import ACME, SUPPORT
from tests.definitions import ask, flow, guidance
from tests.factories import SpecialistFactory
from tests.skills.api.samples import everything_stored

SKILL = f"{SUPPORT}skills/refund/"
PAGES = [SUPPORT, SKILL, f"{SKILL}versions/", f"{SKILL}publish/"]


@pytest.fixture
def skill(api):
    api.publish("refund", flow("refund", ask("a")))
    api.ok("put", "skills/refund/", {"definition": flow("money", ask("a")), "publish": True})
    return Skill.across_organizations.get()


def test_no_write_reaches_a_new_skill_of_the_same_slug(operator, owner, specialist, skill):
    html = "".join(operator.get(page).text for page in PAGES)
    written = re.findall(r'(?:hx-post=|data-url=|"saveUrl": )"([^"]+/skills/[^"]+)"', html)
    last_parts = {address.split("/")[-2] for address in written}
    assert last_parts >= {"toggle", "archive", "publish", "roll-back", "copy", "chat"}
    archive_skill(owner.actor, skill)
    create_skill(owner.actor, specialist, "refund", guidance("new"), publish=True)

    before = everything_stored()
    for address in written:
        response = operator.post(address, {"draft": {}, "revision": 1}, "application/json")
        assert response.status_code == 404, address
        assert "has been archived" in response.json()["detail"]
    assert everything_stored() == before
    assert operator.get(SKILL).context["view"].skill.draft == guidance("new")


def test_open_pages_follow_a_specialist_that_is_renamed(operator, api, skill, organization):
    editor, settings = (
        operator.get(page).context["data"] for page in (SKILL, f"{SUPPORT}settings/")
    )
    api.configure(slug="help")
    other = SpecialistFactory(organization=organization, slug="support")

    body = {"draft": guidance("kept"), "revision": 2}
    assert operator.post(editor["saveUrl"], body, "application/json").status_code == 200
    body = {"changes": {"name": "Mine"}, "revision": settings["stored"]["revision"]}
    theirs = operator.post(settings["saveUrl"], body, "application/json").json()["theirs"]
    body["revision"] = theirs["revision"]
    answer = operator.post(settings["saveUrl"], body, "application/json").json()
    assert answer["url"] == f"{ACME}specialists/help/settings/"
    other.refresh_from_db()
    assert other.name != "Mine"


def test_an_id_opens_nothing_of_another_organization(operator, outsider):
    theirs = SpecialistFactory(organization=outsider.organization, slug="support")
    skill = create_skill(outsider.actor, theirs, "refund", guidance("refund"))
    for address in (f"{SUPPORT}skills/{skill.id}/", f"{ACME}specialists/{theirs.id}/"):
        assert operator.get(address).status_code == 404
