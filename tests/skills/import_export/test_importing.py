"""The action, with skill sets made by hand."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from skills.actions.importing.applying import import_skills
from skills.actions.importing.losses import WouldOverwrite
from skills.import_export.reading import merged
from skills.import_export.skill_set import PortableSkill, SkillSet
from skills.jobs import worker
from skills.roles import Actor
from skills.services import limits
from skills.services.errors import Invalid, StaleRevision
from tests.skills.api.samples import audit_log, everything_stored, flow, generation, guidance


def whole(slug, definition=None, enabled=None):
    return PortableSkill(slug, definition or guidance(slug), enabled, f"{slug}.json")


def rows(slug, *examples, **fields):
    definition = {"name": slug, "trigger": {"examples": list(examples)}, **fields}
    return PortableSkill(slug, definition, source="rows.csv", only_adds=True)


@pytest.fixture
def bring(specialist):
    actor = Actor.command(specialist.organization_id)
    return lambda *skills, **how: import_skills(
        actor, specialist, SkillSet(merged(skills, [])), **how
    )


@pytest.fixture
def refused(bring):
    """The problems of an import, which must write nothing and be those of its dry run."""

    def problems(*skills, **how):
        before, found = everything_stored(), []
        for dry_run in (True, False):
            with pytest.raises(Invalid) as caught:
                bring(*skills, dry_run=dry_run, **how)
            found.append([str(problem) for problem in caught.value.problems])
        assert found[0] == found[1]
        assert everything_stored() == before
        return found[0]

    return problems


@pytest.mark.parametrize("publish", [False, True])
def test_repeating_changes_nothing_however_it_is_spelled(bring, api, publish):
    skills = whole("a", flow(), enabled=False), whole("b"), rows("b", "my money back")
    assert bring(*skills, publish=publish).slugs("created") == ["a", "b"]
    assert api.ok("get", "skills/a/")["published_version"] == (1 if publish else None)
    spelled = flow() | {"priority": 0, "tools": []}
    spelled["steps"][1]["messages"] = {"en": "Bye"}
    before = everything_stored()
    assert bring(*skills, publish=publish).slugs("unchanged") == ["a", "b"]
    assert bring(whole("a", spelled), publish=publish).slugs("unchanged") == ["a"]
    assert everything_stored() == before


def test_a_dry_run_reports_and_writes_nothing(bring, api):
    api.publish("a", guidance("old"))
    before = everything_stored()
    plan = bring(whole("a"), whole("b"), publish=True, dry_run=True)
    assert (plan.slugs("updated"), plan.slugs("created")) == (["a"], ["b"])
    assert everything_stored() == before


def test_rows_add_to_a_draft_without_duplicates(bring, api):
    api.publish("a", guidance(trigger={"keywords": ["k"], "examples": ["My refund"]}))
    bring(rows("a", "my  refund", "money back", "Money back"), rows("a", "pay", instructions="New"))
    assert api.ok("get", "skills/a/")["definition"] == guidance(
        trigger={"keywords": ["k"], "examples": ["My refund", "money back", "pay"]},
        instructions="New",
    )


@pytest.mark.parametrize(
    ("skill", "lack"),
    [
        (rows("a", "hello"), "needs instructions"),
        (whole("a", flow("lookup")), "not bound"),
        (whole("a", {"name": "A", "steps": [{"id": "s", "type": "message"}]}), "required"),
    ],
)
def test_an_unfinished_skill_is_a_draft_and_is_not_published(bring, refused, api, skill, lack):
    [error] = refused(whole("fine"), skill, publish=True)
    assert '"a" cannot be published' in error
    [warning] = bring(skill).warnings
    assert lack in warning.message
    assert lack in api.ok("get", "skills/a/")["errors"][0]["message"]
    assert bring(skill).slugs("unchanged") == ["a"]


@pytest.mark.parametrize(
    ("skill", "start"),
    [
        (whole("a", guidance(colour="red")), "a.json, colour: "),
        (whole("a", guidance(priority="1")), "a.json, priority: "),
        (whole("A b"), "A b.json, slug: "),
        (rows("a", *map(str, range(501))), "rows.csv, trigger.examples: "),
    ],
)
def test_an_error_names_file_and_path_and_stops_everything(refused, skill, start):
    [error] = refused(whole("fine"), skill)
    assert error.startswith(start)


def test_only_publishing_changes_what_customers_get(bring, api, specialist):
    api.publish("a", guidance("old"))
    before = generation(specialist)
    plan = bring(whole("a", enabled=False), whole("b", enabled=False))
    assert "stays switched on" in plan.warnings[0].message
    assert [api.ok("get", f"skills/{slug}/")["enabled"] for slug in "ab"] == [True, False]
    assert (generation(specialist), len(api.say("old")["matches"])) == (before, 1)

    bring(whole("a", enabled=False), whole("b", enabled=True), publish=True)
    assert [match["skill"] for match in api.say("old a b")["matches"]] == ["b"]
    assert api.ok("get", "skills/a/")["published_version"] == 2


def test_the_latest_version_is_used_again(bring, api):
    api.publish("a", guidance("a"))
    api.ok("post", "skills/a/unpublish/")
    assert bring(whole("a"), publish=True).slugs("updated") == ["a"]
    assert api.ok("get", "skills/a/")["published_version"] == 1


def test_one_import_is_one_moment_and_one_fit(bring, specialist, monkeypatch):
    fitted, run = [], worker.run
    monkeypatch.setattr(worker, "run", lambda job: fitted.append(run(job)))
    bring(*(rows(slug, f"about {slug}", instructions="Help") for slug in "abc"), publish=True)
    assert len({skill.published_at for skill in specialist.skills.all()}) == 1
    assert (len(fitted), specialist.fits.filter(is_served=True).count()) == (1, 1)
    actions = sorted(entry.action for entry in audit_log(specialist.organization))
    assert actions == ["skill.create"] * 3 + ["skill.publish"] * 3


def test_an_import_raises_the_generation_once_and_audits_as_a_publish_does(bring, api, specialist):
    api.publish("a", guidance("old"))
    by_route, before = list(audit_log(specialist.organization))[-1], generation(specialist)
    assert by_route.details == {"version": 1, "before": None, "generation": before}
    bring(whole("a"), whole("b"), publish=True)
    assert generation(specialist) == before + 1
    entries = [
        each for each in audit_log(specialist.organization) if each.action == "skill.publish"
    ]
    assert [each.details for each in entries[1:]] == [
        {"version": 2, "before": 1, "generation": before + 1},
        {"version": 1, "before": None, "generation": before + 1},
    ]


def test_an_import_may_swap_skills_at_the_limit(bring, api, monkeypatch):
    monkeypatch.setattr(limits, "LIVE_SKILLS", 1)
    bring(whole("a"), publish=True)
    bring(whole("b"), whole("a", enabled=False), publish=True)
    assert [match["skill"] for match in api.say("a b")["matches"]] == ["b"]


def test_reads_do_not_grow_with_the_skills(bring):
    def reads(count):
        with CaptureQueriesContext(connection) as queries:
            bring(*(whole(f"s{n}", guidance(f"k{count}")) for n in range(count)), publish=True)
        return sum(query["sql"].startswith("SELECT") for query in queries)

    assert reads(2) == reads(20)


@pytest.mark.parametrize(
    "limit", ["LIVE_SKILLS", "TERMS_PER_SPECIALIST", "EXAMPLES_PER_SPECIALIST"]
)
def test_limits_hold_for_the_specialist_as_a_whole(bring, refused, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    a, b, c = (whole(s, guidance(trigger={"keywords": [s], "examples": [s]})) for s in "abc")
    bring(a, publish=True)
    assert "This would make 3" in refused(b, c, publish=True)[0]
    assert bring(a, b, publish=True).slugs("created") == ["b"]


def test_a_write_between_checking_and_locking_is_not_lost(bring, api):
    waiting = [guidance(trigger={"examples": ["theirs"]})]

    def meanwhile(*_):
        if waiting:
            api.publish("a", waiting.pop())

    assert bring(rows("a", "mine"), progress=meanwhile).slugs("updated") == ["a"]
    assert api.ok("get", "skills/a/")["definition"]["trigger"]["examples"] == ["theirs", "mine"]


def test_an_edit_between_checking_and_locking_is_not_overwritten(bring, api):
    bring(whole("a"))
    waiting = [guidance("theirs")]

    def meanwhile(*_):
        if waiting:
            api.ok("put", "skills/a/", {"definition": waiting.pop()})

    with pytest.raises(WouldOverwrite):
        bring(whole("a", guidance("mine")), progress=meanwhile)
    assert api.ok("get", "skills/a/")["definition"] == guidance("theirs")


def test_a_preview_that_no_longer_holds_is_refused(bring, api):
    seen = bring(whole("a"), dry_run=True).fingerprint
    api.publish("a", guidance("theirs"))
    with pytest.raises(StaleRevision):
        bring(whole("a"), fingerprint=seen)
