import re

from django.core.files.base import ContentFile

from skills.import_export.formats import EXPORTS
from tests.admin_client import SUPPORT, logged_in
from tests.skills.api.samples import everything_stored, guidance
from tests.skills.import_export.test_routes import bundle

PAGE = f"{SUPPORT}exchange/"
HOSTILE = "<img src=x onerror=alert(1)>"


def send(client, data, **fields):
    return client.post(PAGE, {"file": ContentFile(data, "skills.json"), **fields})


def test_a_preview_writes_nothing_and_is_confirmed_only_while_it_holds(operator, api):
    data = bundle(a=guidance(HOSTILE, name=HOSTILE))
    before = everything_stored()
    preview = send(operator, data).text
    assert ("&lt;img" in preview, HOSTILE in preview) == (True, False)
    assert everything_stored() == before
    seen = re.search(r'name="fingerprint" value="(\w+)"', preview)[1]
    assert "since the preview" in send(operator, data, fingerprint=seen, publish="on").text
    assert everything_stored() == before
    assert send(operator, data, fingerprint=seen).status_code == 302
    assert api.ok("get", "skills/a/")["definition"]["name"] == HOSTILE


def test_an_override_covers_only_the_work_that_the_preview_named(operator, api):
    api.ok("post", "skills/", {"slug": "a", "definition": guidance("theirs")})
    test = api.ok("post", "tests/", {"name": HOSTILE, "turns": [{"text": "one"}]})
    data = api.request("get", "export/?drafts=true").text.replace("theirs", "mine")
    data = data.replace('"one"', '"two"')

    def preview():
        page = send(operator, data).text
        assert "has unpublished edits" in page and "A different saved test" in page
        assert "Import anyway" in page and HOSTILE not in page
        return re.search(r'name="fingerprint" value="(\w+)"', page)[1]

    seen = preview()
    assert "Nothing was imported" in send(operator, data, fingerprint=seen).text
    api.ok("put", f"tests/{test['id']}/", {"name": HOSTILE, "turns": [{"text": "three"}]})
    assert "since the preview" in send(operator, data, fingerprint=seen, force="on").text
    assert api.ok("get", "skills/a/")["definition"] == guidance("theirs")
    assert send(operator, data, fingerprint=preview(), force="on").status_code == 302
    assert api.ok("get", "skills/a/")["definition"] == guidance("mine")


def test_errors_stay_text(operator, specialist):
    page = send(operator, bundle(a=guidance(**{HOSTILE: 1}))).text
    assert ("Nothing was imported" in page, "&lt;img" in page) == (True, True)
    assert HOSTILE not in page


def test_a_member_exports_in_every_format_and_cannot_import(teammate, api):
    api.publish("a", guidance())
    member = logged_in(teammate)
    page = member.get(PAGE).text
    assert 'type="file"' not in page
    assert send(member, bundle(b=guidance())).status_code == 403
    assert set(re.findall(r'name="format" value="(.*?)"', page)) == set(EXPORTS)
    for format_ in EXPORTS:
        response = member.get(f"{SUPPORT}export/", {"format": format_})
        assert response["Content-Disposition"].startswith('attachment; filename="support')
