import json
import re

import pytest

from executions.admin import site
from executions.models import Execution, Thread, Turn
from skills.models import ApiKey, AuditEntry, Membership, Skill, Specialist, Tool, Version
from tests.admin.conftest import FLOW, act, everything, url
from tests.factories import PASSWORD


def audited():
    entries = AuditEntry.across_organizations.filter(actor="owner").order_by("created_at")
    return [entry.action for entry in entries]


def save(browser, row, **form):
    return browser.post(url(type(row), "change", row.pk), form, follow=True)


def shown_secret(response):
    return re.search('id="secret">(.+?)<', response.text)[1]


def test_djangos_own_checks_pass():
    assert site.check(None) == []


def test_a_skills_whole_life(browser, specialist, api):
    def says():
        return api.say("order", thread=str(len(audited())))["reply"]

    form = {"specialist": specialist.pk, "slug": "orders", "draft": json.dumps(FLOW)}
    browser.post(url(Skill, "add"), form)
    skill = specialist.skills.get()
    act(browser, "publish", skill)
    save(browser, skill, revision=1, draft=json.dumps(FLOW).replace("Which one", "Number"))
    assert says() == "Which one?"
    for action, row, reply in [
        ("publish", skill, "Number?"),
        ("disable", skill, ""),
        ("enable", skill, "Number?"),
        ("unpublish", skill, ""),
        ("roll_back", skill.versions.get(number=1), "Which one?"),
        ("archive", skill, ""),
    ]:
        act(browser, action, row)
        assert (audited()[-1], says()) == (f"skill.{action}", reply)
    assert audited()[:3] == ["skill.create", "skill.publish", "skill.save_draft"]


def test_a_draft_with_errors_is_kept_but_not_published(browser, rows):
    skill = rows[Skill]
    assert "Error: " in save(browser, skill, revision=1, draft='{"name": "Half"}').text
    assert [each.level_tag for each in act(browser, "publish", skill).context["messages"]] == [
        "error"
    ]
    assert audited() == ["skill.save_draft"]


@pytest.mark.parametrize(
    ("revision", "draft", "reason"),
    [
        (7, '{"name": "mine"}', "at revision 1, not 7"),
        (1, "{mine", "not valid JSON"),
        (1, '["mine"]', "must be a JSON object"),
        (1, '{"mine": 1e999}', "must be finite"),
        (1, "[" * 5000 + "mine", "nested at most"),
        (1, '{"mine": "\0"}', "Null characters"),
    ],
    ids=["stale", "broken", "list", "infinite", "deep", "nul"],
)
def test_a_refused_draft_stays_in_the_form(browser, rows, revision, draft, reason):
    before = everything()
    page = save(browser, rows[Skill], revision=revision, draft=draft)
    assert reason in page.text and "mine" in page.text
    assert everything() == before


def test_specialists(browser, organization):
    form = {"organization": organization.pk, "settings": '{"slug": "sales"}'}
    browser.post(url(Specialist, "add"), form)
    assert "already a specialist" in browser.post(url(Specialist, "add"), form).text
    specialists = Specialist.objects.of(organization.pk)
    save(browser, specialists.get(), settings='{"persona": "Kind"}')
    assert specialists.get().settings.persona == "Kind"
    assert audited() == ["specialist.create", "specialist.update"]


def test_tools(browser, organization):
    spec = {"name": "lookup", "url": "https://tool.example/", "headers": {"X-Key": "k"}}
    form = {"organization": organization.pk, "tool": json.dumps(spec)}
    created = browser.post(url(Tool, "add"), form)
    tools = Tool.objects.of(organization.pk)
    tool = tools.get()
    assert shown_secret(created) == tool.signing_secret
    shown = browser.get(url(Tool, "change", tool.pk)).context["form"]["tool"].value()
    save(browser, tool, tool=shown.replace("POST", "GET"))
    assert (tools.get().method, tools.get().headers) == ("GET", {"X-Key": "k"})
    act(browser, "delete", tool)
    assert audited() == ["tool.create", "tool.update", "tool.delete"]


def test_keys(browser, organization):
    created = browser.post(url(ApiKey, "add"), {"organization": organization.pk, "role": "runtime"})
    key = shown_secret(created)
    row = ApiKey.objects.of(organization.pk).get(digest=ApiKey.digest_of(key))
    assert "no-store" in created["Cache-Control"]
    assert key not in browser.get(url(ApiKey, "change", row.pk)).text
    act(browser, "revoke", row)
    assert audited() == ["key.create", "key.revoke"]


def test_members(browser, client, owner, organization):
    form = {"organization": organization.pk, "username": "new", "role": "member"}
    browser.post(url(Membership, "add"), {**form, "password": PASSWORD})
    assert client.login(username="new", password=PASSWORD)
    member = Membership.objects.of(organization.pk).get(user__username="new")
    save(browser, member, role="admin")
    page = act(browser, "remove", member, owner).text
    assert "last owner" in page and "Removed: 1 of 2." in page
    assert audited() == ["member.add", "member.change_role", "member.remove"]


def test_a_damaged_version_is_flagged(browser, rows):
    assert "Damaged" not in browser.get(url(Skill)).text
    Version.across_organizations.update(definition={"steps": 7})
    assert "Damaged" in browser.get(url(Skill)).text
    assert "is damaged" in browser.get(url(Skill, "change", rows[Skill].pk)).text


def test_a_conversation_shows_as_text(browser, rows, api):
    api.say("<b>طلبي</b>", thread="private-thread")
    for model in (Execution, Thread):
        page = browser.get(url(model, "change", rows[model].pk)).text
        assert re.findall('<td dir="auto">(my private order|Which one.|&lt;b&gt;طلبي)', page) == [
            "my private order",
            "Which one?",
            "&lt;b&gt;طلبي",
        ]
    turn = Turn.across_organizations.latest("number")
    for address in (url(Turn), url(Turn, "change", turn.pk)):
        assert "&lt;b&gt;طلبي" in browser.get(address).text


def test_filters_and_bad_queries(browser, rows):
    def count(**query):
        return browser.get(url(Execution), query).context["cl"].result_count

    assert (count(status__exact="in_progress"), count(status__exact="failed")) == (1, 0)
    assert (count(q="private-thread"), count(q="other")) == (1, 0)
    for query in ("status__exact=%00", "q=%00", "organization__id__exact=x", "o=99", "p=x"):
        assert browser.get(f"{url(Execution)}?{query}").status_code < 500
    assert browser.get(url(Skill, "change", "x")).status_code == 404
    assert browser.post(url(Skill), {"_selected_action": "x"}).status_code == 404
