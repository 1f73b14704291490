"""Who may use each route and page, with a request that it accepts.

It is stated here and not read from the views, so that a view that asks for too little is caught.
"""

import json

from tests.access.endpoints import ADMIN, API, Endpoint
from tests.access.world import ARTICLE, CHANNEL, MODEL, TEST_TURN, URL
from tests.definitions import guidance

OWNERS = {"owner"}
AUTHORS = OWNERS | {"admin", "admin key"}
READERS = AUTHORS | {"member", "member key"}
HOSTS = OWNERS | {"admin key", "runtime key"}
EVALUATORS = READERS | HOSTS
AGENTS = AUTHORS | {"agent", "agent key"}
ASKER = {"admin"}  # of the world's review
DECIDERS = AUTHORS - ASKER

S = "specialists/<slug:specialist>/"
_BUNDLE = {"format": 1, "skills": [{"slug": "a", "definition": guidance("a")}]}
_SKILLS_FILE, _ARTICLES_FILE = ("skills.json", json.dumps(_BUNDLE)), ("hours.txt", "From nine.")


def route(method, pattern, allowed, body=None, **more):
    return Endpoint(method, API + pattern, allowed, body, **more)


def page(pattern, allowed=READERS, **more):
    return Endpoint("get", ADMIN + pattern, allowed, **more)


def post(pattern, form=None, allowed=AUTHORS, *, body=None, **more):
    form = None if body else form or {}
    return Endpoint("post", ADMIN + pattern, allowed, body, form, **more)


# fmt: off
_SKILL, _TEST = f"{S}skills/<slug:slug>/", f"{S}tests/<uuid:test>/"
_REVIEW, _ARTICLE = f"{S}reviews/<uuid:review>/", f"{S}articles/<uuid:article>/"
_CHANNEL, _CONVERSATION = f"{S}channels/<uuid:channel>/", "conversations/<uuid:conversation>/"
_ADVISED = {"source_refs": ["{advice}"]}
ROUTES = [
    *(route("get", pattern, READERS) for pattern in (
        "specialists/", S, "tools/", "tools/<slug:name>/", "models/", "models/<slug:name>/",
        f"{S}skills/", _SKILL, f"{_SKILL}versions/", f"{_SKILL}versions/<int:number>/",
        "versions/<str:source_ref>/", f"{_SKILL}impact/", f"{_SKILL}reviews/", f"{S}reviews/",
        _REVIEW, f"{_REVIEW}impact/", f"{S}export/", f"{S}tests/", _TEST, f"{S}articles/", _ARTICLE,
        f"{S}channels/", _CHANNEL, f"{S}misses/", f"{S}outcomes/",
        "executions/", "executions/<uuid:id>/", "turns/",
    )),
    route("get", "turns/<uuid:id>/explain/", READERS, query="?skill=hush-flow"),
    route("post", "specialists/", AUTHORS, {"slug": "new", "name": "New"}),
    route("patch", S, AUTHORS, {"persona": "Kind"}),
    route("post", "tools/", AUTHORS, {"name": "new", "url": URL, "description": "New"}),
    route("patch", "tools/<slug:name>/", AUTHORS, {"description": "Changed"}),
    route("delete", "tools/<slug:name>/", AUTHORS),
    route("post", "tools/<slug:name>/rotate-secret/", AUTHORS),
    route("post", "models/", AUTHORS, {**MODEL, "name": "new", "base_url": URL, "api_key": "k"}),
    route("patch", "models/<slug:name>/", AUTHORS, {"provider": "anthropic", "base_url": URL}),
    route("delete", "models/<slug:name>/", AUTHORS),
    route("post", f"{S}skills/", AUTHORS, {"slug": "new", "definition": guidance("new")}),
    route("put", _SKILL, AUTHORS, {"definition": guidance("new"), "revision": 3}),
    route("delete", _SKILL, AUTHORS),
    route("post", f"{_SKILL}publish/", AUTHORS, {"note": "Again", "version": 1}),
    route("post", f"{_SKILL}unpublish/", AUTHORS, {}),
    route("put", f"{_SKILL}toggle/", AUTHORS, {"enabled": False}),
    route("post", f"{_SKILL}reviews/", AUTHORS, {"note": "Please", "revision": 3}),
    route("post", f"{_REVIEW}approve/", DECIDERS, {"note": "Yes", "force": True}),
    route("post", f"{_REVIEW}reject/", DECIDERS, {"note": "No"}),
    route("post", f"{_REVIEW}withdraw/", ASKER, {"note": "Not yet"}),
    route("post", f"{S}import/", AUTHORS, file=_SKILLS_FILE),
    route("post", f"{S}articles/", AUTHORS, ARTICLE),
    route("put", _ARTICLE, AUTHORS, {**ARTICLE, "text": "From ten."}),
    route("delete", _ARTICLE, AUTHORS),
    route("post", f"{S}articles/search/", EVALUATORS, {"text": "hours", "language": "en"},
          only_shows=True),
    route("post", f"{S}articles/import/", AUTHORS, file=_ARTICLES_FILE),
    route("post", f"{S}channels/", AUTHORS, {**CHANNEL, "name": "New", "enabled": False}),
    route("patch", _CHANNEL, AUTHORS, {"config": {"title": "Hi"}}),
    route("delete", _CHANNEL, AUTHORS),
    route("post", f"{S}tests/", AUTHORS, {"name": "New", "turns": [TEST_TURN]}),
    route("put", _TEST, AUTHORS, {"name": "Other", "turns": [TEST_TURN]}),
    route("delete", _TEST, AUTHORS),
    route("post", f"{S}tests/run/", READERS, {"drafts": ["hush-flow"]}, only_shows=True),
    route("post", f"{S}messages/", HOSTS, {"thread": "t", "text": "hi", "context": {"a": 1}}),
    route("post", f"{S}evaluate/", EVALUATORS, {"text": "hi", "context": {"a": 1}},
          only_shows=True),
    route("post", f"{S}start/", HOSTS, {"thread": "u", "skill": "hush-flow", "data": {"a": 1}}),
    route("post", f"{S}call-tool/", HOSTS, {"name": "hush_offered", **_ADVISED}, only_shows=True),
    route("post", f"{S}check-reply/", HOSTS, {"text": "hi", **_ADVISED}, only_shows=True),
    route("post", f"{S}hand-over/", HOSTS, {"thread": "t", "reason": "Upset"}),
    route("post", f"{S}abandon/", HOSTS, {"thread": "t"}),
    route("post", f"{S}erase/", AUTHORS, {"thread": "t"}),
    route("get", "conversations/", AGENTS),
    route("get", _CONVERSATION, AGENTS),
    route("get", f"{_CONVERSATION}messages/", AGENTS),
    route("post", f"{_CONVERSATION}take/", AGENTS, {"force": True}),
    route("post", f"{_CONVERSATION}release/", AGENTS, {}),
    route("post", f"{_CONVERSATION}close/", AGENTS, {}),
    route("post", f"{_CONVERSATION}reply/", AGENTS,
          {"text": "hi", "private": True, "message_id": "1"}),
]
# What no key that is limited to a specialist may do.
FOR_THE_WHOLE_ORGANIZATION = {
    "post specialists/", "post tools/", "patch tools/<slug:name>/", "delete tools/<slug:name>/",
    "post tools/<slug:name>/rotate-secret/",
    "post models/", "patch models/<slug:name>/", "delete models/<slug:name>/",
}

_K, _ID = f"{S}skills/<slug:skill>/", "<uuid:id>/"
_ARTICLE_FORM = {"title": "New", "text": "From ten.", "revision": 1}
_TOOL_FORM = {"name": "new", "target": "url", "url": URL, "method": "GET", "timeout_seconds": 5}
_MODEL_FORM = {"name": "new", "provider": "openai", "model": "large", "timeout_seconds": 5}
_CHANNEL_FORM = {"name": "New", "color": "#123456"} | {
    f"messages_per_{each}": 10 for each in ("visitor", "address", "channel")
}
PAGES = [
    page("", READERS | AGENTS),  # an agent is sent on to the inbox
    *map(page, (
        "audit/", "jobs/", "tools/", "tools/<slug:tool>/", "models/", "models/<slug:model>/",
        "conversations/", f"conversations/{_ID}", "runs/", f"runs/{_ID}", f"turns/{_ID}why/",
        S, f"{S}settings/", f"{S}model/", f"{S}recent-use/", f"{S}outcomes/", f"{S}misses/",
        f"{S}exchange/", f"{S}export/", f"{S}tests/", f"{S}tests/{_ID}", f"{S}channels/",
        f"{S}channels/{_ID}", f"{S}articles/", f"{S}articles/indexing/", f"{S}articles/{_ID}",
        f"{S}articles/{_ID}use/", f"{S}reviews/", f"{S}reviews/{_ID}", f"{S}reviews/{_ID}evidence/",
        _K, f"{_K}draft/", f"{_K}coverage/", f"{_K}impact/", f"{_K}funnel/", f"{_K}versions/",
        f"{_K}versions/compare/",
    )),
    *(page(pattern, AUTHORS) for pattern in (
        "new-specialist/", "new-tool/", "new-model/", f"conversations/{_ID}erase/",
        f"{S}new-skill/", f"{S}new-channel/", f"{S}articles/new/", f"{S}articles/import/",
        f"{S}misses/new-article/", f"{S}misses/articles/", f"{S}misses/articles/{_ID}",
        f"{_K}publish/", f"{_K}request-review/",
    )),
    *(page(pattern, AGENTS) for pattern in ("inbox/", "inbox/count/", f"inbox/{_ID}")),
    *(page(pattern, OWNERS) for pattern in ("members/", "keys/", "sign-in/")),

    post("members/", {"email": "kim@example.com", "role": "admin"}, OWNERS),
    post(f"invitations/{_ID}renew/", {}, OWNERS),
    post(f"invitations/{_ID}revoke/", {}, OWNERS),
    post(f"members/{_ID}reset/", {}, OWNERS),
    post(f"members/{_ID}clear-second-step/", {}, OWNERS),
    post(f"members/{_ID}role/", {"role": "admin"}, OWNERS),
    post(f"members/{_ID}remove/", {}, OWNERS),
    post("keys/", {"name": "New", "role": "admin"}, OWNERS),
    post(f"keys/{_ID}revoke/", {}, OWNERS),
    post("sign-in/", {"two_step": "optional"}, OWNERS),
    post(f"inbox/{_ID}", {"do": "take"}, AGENTS),
    post("new-specialist/", {"name": "New", "default_language": "en"}),
    post("new-tool/", _TOOL_FORM),
    post("tools/<slug:tool>/", _TOOL_FORM),
    post("tools/<slug:tool>/test/"),
    post("tools/<slug:tool>/rotate-secret/"),
    post("tools/<slug:tool>/delete/"),
    post("new-model/", _MODEL_FORM),
    post("models/<slug:model>/", _MODEL_FORM),
    post("models/<slug:model>/test/"),
    post("models/<slug:model>/delete/"),
    post(f"conversations/{_ID}save-test/"),
    post(f"conversations/{_ID}erase/"),
    post(f"runs/{_ID}abandon/"),
    post(f"turns/{_ID}why/", {"skill": "hush-flow"}),
    post(f"{S}settings/", body={"changes": {"persona": "Kind"}, "revision": "{settings_revision}"}),
    post(f"{S}use-guidance/"),
    post(f"{S}model/"),
    post(f"{S}checklist/dismiss/"),
    post(f"{S}hand-overs/retry/"),
    post(f"{S}exchange/", file=_SKILLS_FILE, only_shows=True),
    post(f"{S}new-skill/", {"starter": "feedback"}),
    post(f"{S}archived/{_ID}restore/"),
    post(f"{S}reviews/{_ID}", {"decision": "approve"}, DECIDERS),
    post(f"{S}tests/{_ID}", {"name": "Other"}),
    post(f"{S}tests/{_ID}accept/", {"fingerprint": "{acceptance}"}),
    post(f"{S}tests/{_ID}delete/", {"fingerprint": "{test_fingerprint}"}),
    post(f"{S}new-channel/", _CHANNEL_FORM),
    post(f"{S}channels/{_ID}", _CHANNEL_FORM),
    post(f"{S}channels/{_ID}secret/"),
    post(f"{S}channels/{_ID}delete/"),
    post(f"{S}articles/new/", _ARTICLE_FORM),
    post(f"{S}articles/import/", file=_ARTICLES_FILE),
    post(f"{S}articles/take-back/", {"added": "{article_hex}"}),
    post(f"{S}articles/try/", {"text": "hours"}, READERS, only_shows=True),
    post(f"{S}articles/use-guidance/"),
    post(f"{S}articles/{_ID}", _ARTICLE_FORM),
    post(f"{S}articles/{_ID}toggle/"),
    post(f"{S}articles/{_ID}delete/", {"revision": 1}),
    post(f"{S}misses/", {"do": "dismiss", "message": "{miss}"}),
    post(f"{S}misses/new-article/", _ARTICLE_FORM),
    post(f"{S}misses/articles/{_ID}", _ARTICLE_FORM),
    post(_K, body={"draft": guidance("new"), "revision": 3}),
    post(f"{_K}chat/", {"text": "order"}, READERS, only_shows=True),
    post(f"{_K}chat/save/", {"token": "{chat_token}"}),
    post(f"{_K}publish/", {"revision": 3}),
    post(f"{_K}request-review/", {"revision": 3, "note": "Please"}),
    post(f"{_K}unpublish/"),
    post(f"{_K}toggle/", {"enabled": "false"}),
    post(f"{_K}duplicate/"),
    post(f"{_K}archive/"),
    post(f"{_K}impact/", {"text": "weather"}),
    post(f"{_K}funnel/", {"version": 2, "step": "size", "option": "{option}", "text": "tiny"}),
    post(f"{_K}versions/<int:number>/roll-back/"),
    post(f"{_K}versions/<int:number>/copy/", {"revision": 3}),
]
# fmt: on

# A person's own pages. Any whole login opens them, also one that has yet to set up two steps.
OWN_PAGES = {
    "admin/",
    "admin/password_change/",
    "admin/password_change/done/",
    "admin/address/",
    "admin/address/confirm/",
    "admin/sign-in/",
    "admin/sign-in/two-step/on/",
    "admin/sign-in/two-step/off/",
    "admin/sign-in/recovery-codes/",
    "admin/sign-in/recovery-codes/new/",
    "admin/sign-in/sso/connect/",
    "admin/sign-in/sso/disconnect/",
}
# No login or key counts here. Each has the statuses that a bare GET may get.
OUTSIDE = {
    "": {302},
    "admin/login/": {200, 302},
    "admin/login/again/": {200},
    "admin/login/code/": {200, 302},
    "admin/login/sso/": {405},
    "admin/login/sso/callback/": {404},  # no provider is set
    "admin/logout/": {302, 405},
    "admin/forgot/": {200},
    "admin/join/": {404},  # without a link
    "admin/reset/": {404},
    "admin/links/invitation/": {302},
    "admin/links/reset/": {302},
    "admin/links/address/": {302},
    "admin/links/too-many/": {429},
    "api/schema/": {200},
    "api/docs/": {200},
    "^api(?:/|$)": {404},
    "^healthz/?$": {200},
    "^readyz/?$": {200},
    "^metrics/?$": {404},  # no token is set
    "chat/<uuid:channel>/": {200},
    "chat/<uuid:channel>/widget.js": {200},
    "chat/<uuid:channel>/visitors/": {405},
    "chat/<uuid:channel>/messages/": {401},  # it takes a visitor's token
    "chat/<uuid:channel>/ratings/": {405},
    "hooks/<uuid:id>/": {403},  # it takes the service's signature
}
