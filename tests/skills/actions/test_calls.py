"""No way of publishing or taking down leaves a live flow with a call that cannot run."""

from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection

from skills.actions import skills
from skills.actions.importing.applying import import_skills
from skills.actions.publishing import publisher
from skills.import_export.skill_set import PortableSkill, SkillSet
from skills.services.errors import Invalid, Refusal, SkillInUse
from tests.definitions import end, flow, guidance


def calling(*slugs):
    steps = [
        {"id": f"s{at}", "type": "call_flow", "skill": slug, "next_step_id": f"s{at + 1}"}
        for at, slug in enumerate(slugs)
    ]
    return flow("keyword", *steps, end(f"s{len(slugs)}"))


def try_to_publish(api, slug, definition):
    if api.request("get", f"skills/{slug}/").status_code == 404:
        api.ok("post", "skills/", {"slug": slug, "definition": definition})
    else:
        api.ok("put", f"skills/{slug}/", {"definition": definition})
    foretold = api.ok("get", f"skills/{slug}/")["errors"]
    response = api.request("post", f"skills/{slug}/publish/")
    assert response.json()["errors"] == foretold
    return response


def fault(response):
    assert response.status_code == 400
    [error] = response.json()["errors"]
    return f"{error['path']}: {error['message']}"


def test_only_a_live_flow_can_be_called(api):
    api.publish("advice", guidance("advice"))
    api.publish("off", calling())
    api.ok("put", "skills/off/toggle/", {"enabled": False})
    api.ok("post", "skills/", {"slug": "draft", "definition": calling()})
    for called, words in {
        "nothing": 'There is no live flow "nothing"',
        "off": 'There is no live flow "off"',
        "draft": 'There is no live flow "draft"',
        "advice": '"advice" is guidance',
        "a": "A flow cannot call itself",
    }.items():
        assert f"steps.0.skill: {words}" in fault(try_to_publish(api, "a", calling(called)))
    assert api.ok("get", "skills/a/versions/")["results"] == []


def test_a_cycle_is_refused_by_a_publish_and_by_a_rollback(api):
    api.publish("a", calling())
    api.publish("b", calling("a"))
    api.publish("c", calling("b"))
    assert "a → c → b → a" in fault(try_to_publish(api, "a", calling("c")))
    api.publish("b", calling())
    api.publish("a", calling("c"))
    assert "b → a → c → b" in fault(api.request("post", "skills/b/publish/", {"version": 1}))


def test_a_chain_cannot_outgrow_the_stack_at_either_end_or_in_the_middle(api):
    for slug, called in [("e", ""), ("d", ""), ("c", "d"), ("b", "c"), ("a", "bd")]:
        api.publish(slug, calling(*called))
    api.publish("f", calling("e"))
    assert "z → a → b → c → d" in fault(try_to_publish(api, "z", calling("a")))
    assert "a → b → c → d → e" in fault(try_to_publish(api, "d", calling("e")))
    assert "a → b → c → f → e" in fault(try_to_publish(api, "c", calling("f")))


def test_a_called_flow_stays_a_live_flow(api):
    api.publish("check", guidance("check"))
    api.publish("check", calling())
    api.publish("a", calling("check"))
    api.publish("b", calling("check"))
    ways = [
        ("post", "skills/check/publish/", {"version": 1}),
        ("put", "skills/check/", {"definition": guidance("check"), "publish": True}),
        ("put", "skills/check/toggle/", {"enabled": False}),
        ("post", "skills/check/unpublish/"),
        ("delete", "skills/check/"),
    ]
    for way in ways:
        problem = api.request(*way).json()
        assert (problem["status"], problem["code"]) == (409, "skill_in_use")
        assert 'the live flows "a", "b".' in problem["detail"]
    api.publish("check", calling() | {"name": "Still a flow"})

    api.ok("put", "skills/a/toggle/", {"enabled": False})
    api.publish("b", calling())
    for way in ways:
        api.ok(*way)
    switched_on = api.request("put", "skills/a/toggle/", {"enabled": True})
    assert 'There is no live flow "check"' in fault(switched_on)


def test_an_import_is_judged_as_a_whole(specialist, owner):
    def imported(enabled=None, **definitions):
        each = [PortableSkill(slug, it, enabled=enabled) for slug, it in definitions.items()]
        import_skills(owner.actor, specialist, SkillSet(each), publish=True)

    with pytest.raises(Invalid, match="a → b → a"):
        imported(a=calling("b"), b=calling("a"))
    assert not specialist.skills.exists()
    imported(a=calling("b"), b=calling())
    with pytest.raises(SkillInUse):
        imported(b=guidance("b"))
    with pytest.raises(SkillInUse):
        imported(b=calling(), enabled=False)
    imported(a=calling(), b=calling("a"))
    imported(a=calling(), b=calling("a"), c=calling("b"), enabled=False)
    assert list(specialist.skills.values_list("enabled", flat=True)) == [False] * 3


@pytest.mark.parametrize("rival", [publisher.publish, publisher.unpublish])
def test_of_two_writes_that_are_each_safe_alone_one_is_refused(
    transactional_db, specialist, owner, rival
):
    actor, barrier = owner.actor, Barrier(2)
    a, b = (skills.create_skill(actor, specialist, slug, calling(), publish=True) for slug in "ab")
    skills.save_draft(actor, a, calling("b"))
    skills.save_draft(actor, b, calling("a"))

    def succeeds(write, skill):
        barrier.wait(10)
        try:
            return bool(write(actor, skill))
        except Refusal:
            return False
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(succeeds, [publisher.publish, rival], [a, b])) == [False, True]
