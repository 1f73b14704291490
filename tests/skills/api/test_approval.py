"""With `require_approval`, a skill reaches customers only through someone else's approval."""

import json
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.db import connection
from django.test import Client

from skills.actions import reviews, skills
from skills.actions.editing import settings_revision
from skills.actions.keys import create_key
from skills.actions.publishing import publisher
from skills.actions.specialists import update_specialist
from skills.api.bearer import bearer_of
from skills.models import Review
from skills.roles import Ability, Actor
from skills.services.errors import ApprovalRequired, Forbidden, ReviewClosed
from tests.admin_client import SUPPORT, logged_in
from tests.api_client import Api
from tests.definitions import call, end, flow, guidance
from tests.factories import MembershipFactory, SpecialistFactory
from tests.skills.api.samples import URL, audit_log, everything_stored, invalid_paths, refusal

JSON = "application/json"
SKILL = "skills/hours/"


def hours(answer, keyword="hours"):
    return flow(keyword, end("done", answer))


@pytest.fixture
def author(api):
    """Has published version 1, turned approval on, and then saved another draft."""
    api.publish("hours", hours("Nine"))
    api.configure(require_approval=True)
    api.ok("put", SKILL, {"definition": hours("Ten")})
    return api


@pytest.fixture
def reviewer(specialist):
    return Api(specialist)


def ask(api, skill=SKILL, **body):
    return f"reviews/{api.ok('post', f'{skill}reviews/', body)['id']}/"


def answer(api):
    return api.say("hours")["reply"]


def bring(api, bundle, query=""):
    client = Client(headers={"Authorization": f"Bearer {api.key}"})
    file = SimpleUploadedFile("skills.json", json.dumps({"format": 1, **bundle}).encode())
    return client.post(f"{api.url}import/?{query}", {"file": file})


def test_every_way_to_publish_is_refused_and_saves_nothing(author, owner, operator, tmp_path):
    now = {"definition": hours("Eleven"), "publish": True, "force": True}
    bundle = {"skills": [{"slug": "hours", "definition": hours("Eleven")}]}
    off = {"format": 1, **bundle, "settings": {"require_approval": False}}
    (file := tmp_path / "skills.json").write_text(json.dumps(off))
    before = everything_stored()
    for response in (
        author.request("post", f"{SKILL}publish/", {"force": True}),
        author.request("put", SKILL, now),
        author.request("post", "skills/", {"slug": "new", **now}),
        bring(author, bundle, "publish=true&force=true"),
        bring(author, bundle, "publish=true&dry_run=true"),
        bring(author, off, "publish=true&force=true&settings=true"),
        operator.post(f"{author.url}{SKILL}publish/", {}, JSON),
    ):
        refusal(response, 409, "approval_required")
    with pytest.raises(CommandError, match="requires approval"):
        options = "--publish", "--force", "--with-settings"
        call_command("import_skills", "acme", "support", file, *options)
    dialog = operator.post(f"{SUPPORT}{SKILL}publish/", {"revision": 2, "force": "true"})
    with file.open() as upload:
        imported = operator.post(f"{SUPPORT}exchange/", {"file": upload, "publish": "on"})
    assert "requires approval" in dialog.text and "requires approval" in imported.text
    assert everything_stored() == before


def test_the_publisher_itself_refuses_a_caller_that_did_not_ask(author, owner, specialist):
    specialist.refresh_from_db()
    with pytest.raises(ApprovalRequired):
        publisher.publish_locked(owner.actor, specialist.skills.get())


def test_approving_publishes_what_was_frozen_and_keeps_later_edits(author, reviewer, organization):
    review = ask(author, note="Later", revision=2)
    author.ok("put", SKILL, {"definition": hours("Eleven")})
    assert answer(author) == "Nine"

    done = reviewer.ok("post", f"{review}approve/", {"note": "Fine"})

    assert (done["status"], done["replaces_version"], done["published_version"]) == (
        "approved",
        1,
        2,
    )
    assert answer(author) == "Ten"
    skill, version = author.ok("get", SKILL), author.ok("get", f"{SKILL}versions/2/")
    assert (skill["definition"], skill["revision"]) == (hours("Eleven"), 3)
    assert skill["has_unpublished_changes"]
    assert (version["definition"], version["note"]) == (done["definition"], "Later")
    assert version["author"] == done["requested_by"] != done["closed_by"]
    assert [(each.action, each.actor) for each in audit_log(organization)[-2:]] == [
        ("review.approve", done["closed_by"]),
        ("skill.publish", done["closed_by"]),
    ]
    assert author.ok("get", review) == done


def test_a_new_default_language_does_not_change_what_was_reviewed(author, reviewer):
    review = ask(author)
    frozen = author.ok("get", review)["definition"]
    author.configure(default_language="fr")
    reviewer.ok("post", f"{review}approve/")
    assert author.ok("get", f"{SKILL}versions/2/")["definition"] == frozen


def test_a_key_and_its_maker_count_as_one(author, owner, operator, specialist, organization):
    def key_of(actor):
        return Api(specialist, key=create_key(actor, "admin")[1])

    first, second = key_of(owner.actor), key_of(owner.actor)
    # No role lets a key make keys today. If one ever does, the maker carries over.
    as_key = bearer_of(first.key, None).actor
    third = key_of(Actor(**vars(as_key) | {"abilities": frozenset(Ability)}))
    twin = MembershipFactory(organization=organization, role="owner", user__username="OWNER")
    review = ask(first)
    for decision in ("approve/", "reject/"):
        for same in (first, second, third, key_of(twin.actor)):
            refusal(same.request("post", review + decision), 403, "forbidden")
        refusal(operator.post(first.url + review + decision, {}, JSON), 403, "forbidden")
    colleague = MembershipFactory(organization=organization, role="owner")
    key_of(colleague.actor).ok("post", f"{review}approve/")
    assert answer(author) == "Ten"


def test_two_approvals_at_once_publish_once(transactional_db, author, owner, specialist):
    ask(author)
    other = MembershipFactory(organization=specialist.organization, role="admin")
    review, barrier = Review.across_organizations.get(), Barrier(2)

    def succeeds(actor):
        barrier.wait(10)
        try:
            return bool(reviews.approve(actor, review))
        except ReviewClosed:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(succeeds, [owner.actor, other.actor])) == [False, True]
    actions = [entry.action for entry in audit_log(specialist.organization)]
    assert (actions.count("review.approve"), actions.count("skill.publish")) == (1, 2)


@pytest.mark.parametrize(
    ("by", "method", "path", "body", "status"),
    [
        ("reviewer", "post", "{review}reject/", {"note": "No"}, "rejected"),
        ("author", "post", "{review}withdraw/", {}, "withdrawn"),
        ("author", "post", f"{SKILL}reviews/", {"note": "Again"}, "superseded"),
        ("author", "post", f"{SKILL}publish/", {"version": 1}, "stale"),
        ("author", "post", f"{SKILL}unpublish/", {}, "stale"),
        ("author", "delete", SKILL, {}, "stale"),
    ],
)
def test_a_closed_review_cannot_be_decided(author, reviewer, by, method, path, body, status):
    reviewer.ok("post", f"{ask(author)}approve/")
    author.ok("put", SKILL, {"definition": hours("Eleven")})
    review = ask(author)
    {"author": author, "reviewer": reviewer}[by].ok(method, path.format(review=review), body)
    before = everything_stored()
    for decision in ("approve/", "reject/"):
        problem = refusal(reviewer.request("post", review + decision), 409, "review_closed")
        assert status in problem["detail"]
    assert everything_stored() == before
    (listed,) = author.ok("get", "reviews/", {"status": status, "skill": "hours"})["results"]
    assert listed == author.ok("get", review)


def test_asking_twice_is_one_review_and_only_the_asker_withdraws(author, reviewer):
    review = ask(author)
    assert ask(author) == review
    refusal(reviewer.request("post", f"{review}withdraw/"), 403, "forbidden")
    assert len(author.ok("get", f"{SKILL}reviews/")["results"]) == 1
    refusal(author.request("post", f"{SKILL}reviews/", {"revision": 1}), 409, "stale_revision")


def test_approving_is_checked_like_any_publish(author, reviewer):
    turn = {"text": "hours", "expect": {"reply_contains": ["Nine"]}}
    author.ok("post", "tests/", {"name": "Opens at nine", "turns": [turn]})
    review = ask(author)
    author.ok("put", SKILL, {"definition": hours("Nine")})  # the tests judge the frozen one
    assert author.ok("get", f"{review}impact/")["tests"]["failed"] == 1
    refusal(reviewer.request("post", f"{review}approve/"), 409, "tests_failing")
    assert author.ok("get", review)["status"] == "pending"
    reviewer.ok("post", f"{review}approve/", {"force": True})

    author.add_tool("lookup", url=URL)
    author.ok("put", SKILL, {"definition": flow("hours", call("look", "lookup"))})
    review = ask(author)
    author.configure(tools=[])
    assert invalid_paths(reviewer.request("post", f"{review}approve/")) == ["steps.0.tool_name"]
    assert invalid_paths(author.request("post", f"{SKILL}reviews/")) == ["steps.0.tool_name"]
    assert author.ok("get", review)["status"] == "pending"


def test_what_customers_have_had_comes_and_goes_without_approval(author, reviewer):
    review = ask(author)
    author.ok("put", f"{SKILL}toggle/", {"enabled": False})
    author.ok("put", f"{SKILL}toggle/", {"enabled": True})
    reviewer.ok("post", f"{review}approve/")
    author.ok("post", f"{SKILL}publish/", {"version": 1})
    assert answer(author) == "Nine"
    author.ok("post", f"{SKILL}unpublish/")
    author.ok("post", f"{SKILL}publish/", {"version": 2})
    assert answer(author) == "Ten"


def test_what_was_never_live_or_approved_cannot_be_switched_on(api, reviewer, owner, specialist):
    api.publish("hours", hours("Nine"))
    api.ok("put", f"{SKILL}toggle/", {"enabled": False})
    api.publish("hours", hours("Unseen"))
    api.configure(require_approval=True)
    on = "put", f"{SKILL}toggle/", {"enabled": True}
    refusal(api.request(*on), 409, "approval_required")
    api.ok("delete", SKILL)
    skills.restore_skill(owner.actor, specialist.skills.get(), "other")
    refusal(api.request(*on), 409, "approval_required")
    api.ok("post", f"{SKILL}publish/", {"version": 1})
    api.ok(*on)
    refusal(api.request("post", f"{SKILL}publish/", {"version": 2}), 409, "approval_required")

    api.ok("put", f"{SKILL}toggle/", {"enabled": False})
    api.ok("post", f"{SKILL}publish/", {"version": 2})
    review = ask(api)
    assert "Unseen" in logged_in(owner).get(SUPPORT + review).text  # though version 2 holds it
    reviewer.ok("post", f"{review}approve/")
    api.ok(*on)
    assert answer(api) == "Unseen"


def test_only_an_owner_turns_it_off_and_no_file_does(author, owner, specialist, organization):
    admin = MembershipFactory(organization=organization, role="admin")
    refusal(author.request("patch", "", {"require_approval": False}), 403, "forbidden")
    with pytest.raises(Forbidden, match="owner"):
        update_specialist(admin.actor, specialist, {"require_approval": False})
    bundle = {"skills": [], "settings": {"require_approval": False, "persona": "Kind"}}
    report = bring(author, bundle, "settings=true").json()
    assert report["settings"] == ["persona"]
    assert "require_approval stays on" in report["warnings"][0]["message"]
    update_specialist(owner.actor, specialist, {"require_approval": False})
    author.ok("post", f"{SKILL}publish/")


def test_only_an_owner_frees_its_slug_for_another_specialist(author, owner, specialist):
    refusal(author.request("patch", "", {"slug": "old"}), 403, "forbidden")
    specialist.refresh_from_db()
    admin = logged_in(MembershipFactory(organization=owner.organization, role="admin"))
    sent = {"changes": {"slug": "old"}, "revision": settings_revision(specialist)}
    (problem,) = admin.post(f"{SUPPORT}settings/", sent, JSON).json()["problems"]
    assert "slug" in problem["path"] and "only an owner" in problem["message"]
    author.ok("patch", "", {"slug": specialist.slug, "name": "Renamed"})
    assert update_specialist(owner.actor, specialist, {"slug": "old"}).requires_approval


def test_a_copy_is_published_whole_and_then_requires_approval(author, organization):
    copy = Api(SpecialistFactory(organization=organization))
    assert bring(copy, author.ok("get", "export/"), "publish=true").status_code == 200
    assert answer(copy) == "Nine"
    refusal(copy.request("post", f"{SKILL}publish/"), 409, "approval_required")


def test_the_page_shows_the_frozen_difference_tests_and_impact(author, operator, teammate):
    turn = {"text": "hours", "expect": {"reply_contains": ["Nine"]}}
    author.ok("post", "tests/", {"name": "Opens at nine", "turns": [turn]})
    author.say("when do you open")
    author.ok("put", SKILL, {"definition": hours("Ten", "open")})
    page = SUPPORT + ask(author, note="<b>Summer</b>")
    author.ok("put", SKILL, {"definition": guidance("unreviewed")})

    shown = operator.get(page).text + operator.get(f"{page}evidence/").text
    for words in ("Ten", "edited since", "Opens at nine", "Broken by this", "when do you open"):
        assert words in shown
    assert "unreviewed" not in shown and "<b>Summer" not in shown
    assert 'name="decision"' not in logged_in(teammate).get(page).text
    assert "Approve anyway" in operator.post(page, {"decision": "approve"}).text
    assert "Version 2 is live" in operator.post(page, {"decision": "force"}, follow=True).text
    assert "was approved by owner" in operator.post(page, {"decision": "reject"}).text
