import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from skills.models import Skill, Version
from skills.services import limits
from tests.skills.api.samples import audit_log, flow, generation, guidance, invalid_paths, refusal


def create(api, slug, definition, **fields):
    return api.request("post", "skills/", {"slug": slug, "definition": definition, **fields})


def version_numbers(api):
    return [each["version"] for each in api.ok("get", "skills/a/versions/")["results"]]


def test_a_new_skill_is_a_draft_kept_as_written(api, specialist):
    response = create(api, "a", guidance())
    assert response.status_code == 201
    assert response.json() == {
        "id": response.json()["id"],
        "slug": "a",
        "kind": "guidance",
        "enabled": True,
        "revision": 1,
        "definition": guidance(),
        "published_version": None,
        "has_unpublished_changes": True,
        "errors": [],
        "warnings": [],
    }
    assert api.ok("get", "skills/a/") == response.json()
    assert generation(specialist) == 0


@pytest.mark.parametrize("publish", [False, True])
def test_errors_block_a_write_and_name_their_place(api, publish):
    dangling, mistyped = flow(), flow()
    dangling["steps"][0]["next_step_id"] = "nowhere"
    mistyped["steps"][1]["messages"] = 7
    assert invalid_paths(create(api, "a", dangling, publish=publish)) == ["steps.0.next_step_id"]
    assert invalid_paths(create(api, "a", flow("lookup"), publish=publish)) == ["steps.1.tool_name"]
    assert invalid_paths(create(api, "A b", flow(), publish=publish)) == ["slug"]

    saved = create(api, "a", flow()).json()
    response = api.request("put", "skills/a/", {"definition": mistyped, "publish": publish})
    assert invalid_paths(response) == ["steps.1.messages"]
    assert api.ok("get", "skills/")["results"] == [saved]


def test_archiving_frees_the_slug_and_keeps_the_versions(api):
    old = api.publish("a", guidance())
    refusal(create(api, "a", guidance()), 409, "slug_taken")
    assert api.request("delete", "skills/a/").status_code == 204
    refusal(api.request("get", "skills/a/"), 404, "not_found")
    assert api.publish("a", flow())["id"] != old["id"]
    kept = api.ok("get", f"../../versions/{old['id']}:1/")
    assert (kept["skill"], kept["skill_id"], kept["version"]) == ("a", old["id"], 1)
    assert kept["definition"]["instructions"] == guidance()["instructions"]


def test_a_version_that_is_not_there_is_not_found(api):
    skill_id = api.publish("a", guidance())["id"]
    for ref in ["x", skill_id, f"{skill_id}:2", f"{skill_id}:-1", f"{skill_id}:{'9' * 30}"]:
        refusal(api.request("get", f"../../versions/{ref}/"), 404, "not_found")
    refusal(api.request("get", f"skills/a/versions/{'9' * 30}/"), 404, "not_found")
    assert invalid_paths(api.request("post", "skills/a/publish/", {"version": 2})) == ["version"]


def test_a_stale_revision_loses_nobodys_work(api):
    create(api, "a", guidance())
    saved = api.ok("put", "skills/a/", {"definition": guidance("x"), "revision": 1})
    stale = api.request("put", "skills/a/", {"definition": guidance("y"), "revision": 1})
    refusal(stale, 409, "stale_revision")
    refusal(api.request("post", "skills/a/publish/", {"revision": 1}), 409, "stale_revision")
    assert api.ok("get", "skills/a/") == saved
    assert api.ok("post", "skills/a/publish/", {"revision": 2})["published_version"] == 1


def test_a_version_is_expanded_in_the_default_language_of_its_day(api):
    api.configure(default_language="ar")
    create(api, "a", flow())
    assert not api.ok("post", "skills/a/publish/", {"note": "First"})["has_unpublished_changes"]
    api.configure(default_language="en")
    version = api.ok("get", "skills/a/versions/1/")
    assert version["definition"]["steps"][0]["input_prompt"] == {"ar": "Which?"}
    assert version["definition"]["steps"][0]["max_attempts"] == 3
    assert (version["note"], version["author"]) == ("First", f"key {api.key[:8]}")
    assert not api.ok("get", "skills/a/")["has_unpublished_changes"]


def test_publishing_an_unchanged_draft_changes_nothing(api, specialist):
    api.publish("a", guidance())
    before = specialist.skills.get().published_at, generation(specialist)
    assert api.publish("a", guidance(priority=0))["published_version"] == 1
    assert (specialist.skills.get().published_at, generation(specialist)) == before


def test_true_in_place_of_one_is_a_change(api):
    for number, value in enumerate([1, True], start=1):
        condition = {"field": "context.vip", "operator": "eq", "value": value}
        definition = guidance(trigger={"keywords": ["vip"], "conditions": [condition]})
        assert api.publish("a", definition)["published_version"] == number


def test_the_pointer_moves_without_new_versions(api):
    api.publish("a", guidance("one"))
    api.publish("a", guidance("two"))
    back = api.ok("post", "skills/a/publish/", {"version": 1})
    assert (back["published_version"], back["has_unpublished_changes"]) == (1, True)
    assert back["definition"] == guidance("two")
    assert api.ok("post", "skills/a/publish/")["published_version"] == 2
    assert api.ok("post", "skills/a/unpublish/")["published_version"] is None
    assert api.ok("post", "skills/a/publish/")["published_version"] == 2
    assert version_numbers(api) == [2, 1]


def test_each_write_is_audited_and_only_live_changes_raise_the_generation(api, specialist):
    api.publish("a", guidance())
    api.ok("put", "skills/a/", {"definition": guidance("x")})
    api.ok("put", "skills/a/toggle/", {"enabled": False})
    api.ok("post", "skills/a/publish/")
    api.ok("put", "skills/a/toggle/", {"enabled": True})
    api.ok("post", "skills/a/publish/", {"version": 1})
    api.ok("post", "skills/a/unpublish/")
    api.ok("post", "skills/a/publish/")
    api.ok("delete", "skills/a/")
    log = audit_log(specialist.organization)
    assert [(entry.action, entry.details.get("generation")) for entry in log] == [
        ("skill.create", None),
        ("skill.publish", 1),
        ("skill.save_draft", None),
        ("skill.disable", 2),
        ("skill.publish", None),
        ("skill.enable", 3),
        ("skill.roll_back", 4),
        ("skill.unpublish", 5),
        ("skill.publish", 6),
        ("skill.archive", 7),
    ]
    assert {(entry.subject, entry.specialist) for entry in log} == {("a", "support")}
    assert generation(specialist) == 7


def test_warnings_tell_of_a_shared_keyword_and_of_the_assembler(api):
    assert api.publish("a", guidance())["warnings"] == []
    (shared,) = api.publish("b", guidance("REFUND"))["warnings"]
    assert shared["path"] == "trigger.keywords.0"
    api.configure(prompt_assembler_enabled=False)
    (off,) = api.publish("c", guidance("other"))["warnings"]
    assert "prompt_assembler_enabled" in off["message"]
    assert api.publish("d", flow())["warnings"] == []


def test_a_damaged_version_is_flagged_and_publishing_again_mends_it(api, organization):
    api.publish("a", guidance())
    Version.objects.of(organization.id).update(definition="{")
    skill = api.ok("get", "skills/a/")
    assert "damaged" in skill["warnings"][0]["message"]
    assert api.ok("get", "skills/a/versions/1/")["definition"] is None
    assert api.ok("post", "skills/a/publish/")["published_version"] == 2
    assert invalid_paths(api.request("post", "skills/a/publish/", {"version": 1})) == ["version"]


@pytest.mark.parametrize("limit", ["LIVE_SKILLS", "TERMS_PER_SPECIALIST"])
def test_limits_hold_on_every_way_of_becoming_live(api, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 1)
    api.publish("disabled", guidance())
    api.ok("put", "skills/disabled/toggle/", {"enabled": False})
    api.publish("unpublished", guidance())
    api.ok("post", "skills/unpublished/unpublish/")
    api.publish("live", guidance())

    for response in [
        create(api, "new", guidance(), publish=True),
        api.request("put", "skills/disabled/toggle/", {"enabled": True}),
        api.request("post", "skills/unpublished/publish/"),
        api.request("post", "skills/unpublished/publish/", {"version": 1}),
    ]:
        assert "at most 1 " in refusal(response, 400, "invalid")["detail"]
    assert api.publish("live", guidance("other"))["published_version"] == 2

    def slugs(query):
        return [skill["slug"] for skill in api.ok("get", f"skills/?{query}")["results"]]

    assert slugs("live=true") == ["live"]
    assert slugs("live=false") == ["disabled", "unpublished"]
    assert slugs("enabled=false") == ["disabled"]


def test_a_list_costs_no_query_per_skill(api):
    def queries():
        api.ok("get", "skills/")  # compiles the catalog
        with CaptureQueriesContext(connection) as captured:
            api.ok("get", "skills/")
        return len(captured)

    api.publish("first", guidance())
    for_one = queries()
    for number in range(10):
        api.publish(f"s{number}", guidance())
    assert queries() == for_one


def test_paging_passes_a_thousand_equal_priorities_both_ways(api, specialist):
    priorities = {f"s{number:04}": 0 for number in range(1_250)} | {"z": -5, "a": 10, "b": 9}
    for slug, priority in priorities.items():
        draft = guidance(priority=priority)
        Skill(
            organization=specialist.organization, specialist=specialist, slug=slug, draft=draft
        ).save()

    def follow(link, page):
        pages = [page]
        while pages[-1][link] and len(pages) < 10:
            pages.append(api.ok("get", "skills/?" + pages[-1][link].partition("?")[2]))
        return pages

    def slugs(pages):
        return [skill["slug"] for page in pages for skill in page["results"]]

    forwards = follow("next", api.ok("get", "skills/?page_size=200"))
    assert slugs(forwards) == sorted(priorities, key=lambda slug: (priorities[slug], slug))
    assert slugs(reversed(follow("previous", forwards[-1]))) == slugs(forwards)

    foreign_cursor = "../../turns/?" + forwards[0]["next"].partition("?")[2]
    assert invalid_paths(api.request("get", foreign_cursor)) == ["cursor"]
