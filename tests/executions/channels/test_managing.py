import pytest

from executions.channels.kinds import ADAPTERS
from executions.models import Channel, ChannelMessage, Conversation, Turn
from skills.models import Job, batches
from skills.services import limits
from tests.api_client import Api
from tests.executions.channels.customers import Customer, work
from tests.factories import SpecialistFactory
from tests.skills.api.samples import audit_log, everything_stored, invalid_paths, refusal

WHATSAPP = {"phone_number_id": "123", "access_token": "hush-token", "app_secret": "hush-app"}
CHATWOOT = {
    "base_url": "https://desk.example",
    "access_token": "hush-token",
    "webhook_secret": "hush-webhook-secret-of-some-length",
}
CONFIGS = {"web": {"identity_secret": "hush" * 10}, "whatsapp": WHATSAPP, "chatwoot": CHATWOOT}


def add(api, kind, **config):
    made = api.ok("post", "channels/", {"kind": kind, "config": CONFIGS[kind] | config})
    return f"channels/{made['id']}/"


def stored():
    return Channel.across_organizations.get()


@pytest.mark.parametrize("kind", ADAPTERS)
def test_secrets_are_encrypted_and_never_read_back(api, kind):
    made = api.ok("post", "channels/", {"kind": kind, "config": CONFIGS[kind]})
    address = f"channels/{made['id']}/"
    changed = api.ok("patch", address, {"name": "Ours", "config": made["config"]})

    assert made["path"] == f"/{'chat' if kind == 'web' else 'hooks'}/{made['id']}/"
    assert (made["name"], made["enabled"]) == (ADAPTERS[kind].title, True)
    assert changed == made | {"name": "Ours"} == api.ok("get", address)
    assert api.ok("get", "channels/")["results"] == [changed]
    assert "hush" not in repr([changed, everything_stored()])
    assert (stored().config | stored().secrets).items() >= CONFIGS[kind].items()
    assert changed["secret_names"] == list(stored().secrets)


def test_a_patch_keeps_what_it_does_not_name_and_null_resets(api, organization):
    address = add(api, "web", color="#112233", allowed_origins=["https://shop.example"])
    api.ok("patch", address, {"config": {"color": "#445566"}})
    assert stored().config["allowed_origins"] == ["https://shop.example"]
    assert stored().secrets == CONFIGS["web"]

    reset = api.ok("patch", address, {"config": {"allowed_origins": None, "identity_secret": None}})

    assert (reset["config"]["color"], reset["config"]["allowed_origins"]) == ("#445566", [])
    assert reset["secret_names"] == []
    assert [entry.details.get("changed") for entry in audit_log(organization)[-3:]] == [
        None,
        ["color"],
        ["allowed_origins", "identity_secret"],
    ]


@pytest.mark.parametrize(("kind", "key"), [("whatsapp", "api_url"), ("chatwoot", "base_url")])
def test_a_token_does_not_follow_its_channel_to_another_address(api, kind, key):
    address = add(api, kind, **{key: "https://desk.example/ours"})
    before = everything_stored()
    for elsewhere in ("https://other.example/ours", "https://desk.example/theirs"):
        response = api.request("patch", address, {"config": {key: elsewhere}})
        assert invalid_paths(response) == ["config.access_token"]
    assert everything_stored() == before

    api.ok("patch", address, {"config": {key: "https://other.example", "access_token": "new"}})
    assert stored().secrets["access_token"] == "new"


def test_a_newer_version_of_metas_api_keeps_the_token(api):
    newer = {"api_url": "https://graph.facebook.com/v99.0"}
    api.ok("patch", add(api, "whatsapp"), {"config": newer})
    assert stored().secrets["access_token"] == "hush-token"


@pytest.mark.parametrize(
    ("body", "path"),
    [
        ({}, "kind"),
        ({"kind": "fax"}, "kind"),
        ({"kind": "web", "config": {"colour": None}}, "config.colour"),
        ({"kind": "web", "config": []}, "config"),
        ({"kind": "whatsapp", "config": WHATSAPP | {"app_secret": None}}, "config.app_secret"),
    ],
)
def test_a_mistake_is_named(api, body, path):
    assert invalid_paths(api.request("post", "channels/", body)) == [path]


def test_a_channel_keeps_its_kind_and_its_specialist(api, organization):
    address = add(api, "web")
    assert invalid_paths(api.request("patch", address, {"kind": "whatsapp"})) == ["kind"]
    other = Api(SpecialistFactory(organization=organization, slug="other"))
    refusal(other.request("delete", address), 404, "not_found")
    assert other.ok("get", "channels/")["results"] == []


def test_their_number_is_limited(api, monkeypatch):
    monkeypatch.setattr(limits, "CHANNELS", 1)
    add(api, "web")
    response = api.request("post", "channels/", {"kind": "web"})
    assert "at most 1 channels" in refusal(response, 400, "invalid")["detail"]


def test_deleting_takes_its_conversations_and_leaves_the_history(api, organization, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 1)
    address = add(api, "web")
    Customer(stored()).says("hello")
    Customer(stored()).writes("still waiting for its turn")
    Customer(stored(), "another").writes("hello")
    api.ok("delete", address)
    work()
    assert not Job.objects.exclude(error="")
    left = [model.across_organizations.count() for model in (Conversation, ChannelMessage, Turn)]
    assert left == [0, 0, 1]
    assert audit_log(organization)[-1].details == {"conversations": 2}
