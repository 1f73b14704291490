"""What the admin and the commands rely on, and no route reaches."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Barrier

import pytest
from django.contrib.auth.models import User
from django.db import connection

from skills.actions import keys, members, skills, specialists, tools
from skills.actions.organizations import create_organization
from skills.actions.publishing import publisher
from skills.catalog.status import status_of
from skills.roles import Actor
from skills.services import limits
from skills.services.errors import Forbidden, Invalid, NotFound, Refusal, SlugTaken
from tests.factories import PASSWORD, MembershipFactory
from tests.skills.api.samples import URL, audit_log, everything_stored, flow, guidance


def test_an_organization_is_created_once(db):
    organization = create_organization("shop")
    (entry,) = audit_log(organization)
    assert (entry.actor, entry.action, entry.subject) == (
        "command line",
        "organization.create",
        "shop",
    )
    with pytest.raises(SlugTaken):
        create_organization("shop", "Another")
    with pytest.raises(Invalid):
        create_organization("Not a slug")


def test_every_action_checks_the_role_and_the_tenant(specialist, owner, teammate, outsider):
    skill = skills.create_skill(owner.actor, specialist, "a", guidance(), publish=True)
    tool, _ = tools.create_tool(owner.actor, {"name": "lookup", "url": URL})
    key, _ = keys.create_key(owner.actor, "member")
    on_a_subject = [
        (specialists.update_specialist, specialist, {"persona": "x"}),
        (tools.update_tool, tool, {"description": "x"}),
        (tools.rotate_secret, tool),
        (tools.delete_tool, tool),
        (skills.create_skill, specialist, "b", guidance()),
        (skills.save_draft, skill, guidance()),
        (skills.archive_skill, skill),
        (publisher.publish, skill),
        (publisher.roll_back, skill, 1),
        (publisher.unpublish, skill),
        (publisher.toggle, skill, False),
    ]
    managing = [
        (members.change_role, teammate, "owner"),
        (members.remove_member, teammate),
        (keys.revoke_key, key),
    ]
    adding_people = [(members.add_member, "new", "owner"), (keys.create_key, "admin")]
    adding = [
        (specialists.create_specialist, {"slug": "b"}),
        (tools.create_tool, {"name": "b", "url": URL}),
    ]
    admin = MembershipFactory(organization=owner.organization, role="admin")
    before = everything_stored()
    for caller, refused, calls in [
        (outsider, NotFound, on_a_subject + managing),
        (teammate, Forbidden, on_a_subject + managing + adding_people + adding),
        (admin, Forbidden, managing + adding_people),
    ]:
        for action, *arguments in calls:
            with pytest.raises(refused):
                action(caller.actor, *arguments)
    assert everything_stored() == before


def test_adding_a_member_never_changes_an_existing_password(owner, outsider):
    members.add_member(owner.actor, "outsider", "member", "a brand new secret")
    assert User.objects.get(username="outsider").check_password(PASSWORD)
    new = members.add_member(owner.actor, "new", "admin", "a brand new secret")
    assert new.user.check_password("a brand new secret")
    assert not members.add_member(owner.actor, "other", "admin").user.has_usable_password()
    assert "a brand new secret" not in str(everything_stored())


@pytest.mark.parametrize(
    ("arguments", "path"),
    [
        (("owner", "member"), "username"),
        (("two words", "member"), "username"),
        (("nul\x00", "member"), "username"),
        (("", "member"), "username"),
        (("new", "runtime"), "role"),
        (("new", "member", "short"), "password"),
    ],
)
def test_a_bad_member_is_refused(owner, arguments, path):
    with pytest.raises(Invalid) as refused:
        members.add_member(owner.actor, *arguments)
    assert refused.value.problems[0].path == path
    assert User.objects.count() == 1


def test_the_last_owner_cannot_go(owner, teammate, outsider):
    with pytest.raises(Invalid, match="last owner"):
        members.remove_member(owner.actor, owner)
    with pytest.raises(Invalid, match="last owner"):
        members.change_role(owner.actor, owner, "admin")
    members.change_role(owner.actor, teammate, "owner")
    members.remove_member(owner.actor, owner)
    actions = [entry.action for entry in audit_log(owner.organization)]
    assert actions == ["member.change_role", "member.remove"]


def test_a_key_is_stored_only_as_a_hash(owner):
    row, key = keys.create_key(owner.actor, "runtime", "host")
    assert key.startswith(row.prefix)
    assert key.removeprefix(row.prefix) not in str(everything_stored())


def test_a_draft_may_have_errors_but_is_never_published_with_them(owner, specialist):
    broken = {"name": 7, "steps": "x"}
    skill = skills.create_skill(owner.actor, specialist, "a", broken, allow_errors=True)
    assert [error.path for error in status_of(skill).errors] == ["name", "steps"]
    with pytest.raises(Invalid):
        publisher.publish(owner.actor, skill)
    with pytest.raises(Invalid):
        skills.save_draft(owner.actor, skill, broken, publish=True, allow_errors=True)
    assert specialist.skills.get().revision == 1


def test_a_stale_copy_cannot_bring_an_archived_skill_back(owner, specialist):
    skill = skills.create_skill(owner.actor, specialist, "a", guidance())
    skills.archive_skill(owner.actor, skill)
    with pytest.raises(NotFound):
        publisher.publish(owner.actor, skill)


def winners(*calls):
    """Make the calls at the same moment, and count those that are not refused."""
    start = Barrier(len(calls))

    def attempt(call):
        start.wait()
        try:
            call()
        except Refusal:
            return 0
        finally:
            connection.close()
        return 1

    with ThreadPoolExecutor(len(calls)) as pool:
        return sum(pool.map(attempt, calls))


@pytest.mark.django_db(transaction=True)
def test_no_check_can_be_raced(specialist, owner, monkeypatch):
    actor = Actor.command(specialist.organization_id)
    create = partial(skills.create_skill, actor, specialist)
    assert winners(*[partial(create, "a", guidance())] * 4) == 1

    save = partial(skills.save_draft, actor, specialist.skills.get(), guidance("x"), revision=1)
    assert winners(*[save] * 4) == 1

    owners = [owner, MembershipFactory(organization=owner.organization, role="owner")]
    assert winners(*(partial(members.remove_member, actor, each) for each in owners)) == 1

    tool, _ = tools.create_tool(actor, {"name": "lookup", "url": URL})
    specialists.update_specialist(actor, specialist, {"tools": ["lookup"]})
    use = partial(create, "orders", flow("lookup"), publish=True)
    assert winners(use, partial(tools.delete_tool, actor, tool)) == 1

    monkeypatch.setattr(
        limits, "LIVE_SKILLS", specialist.skills.exclude(published=None).count() + 1
    )
    assert winners(*(partial(create, slug, guidance(), publish=True) for slug in "bcde")) == 1
