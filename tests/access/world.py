"""The organization `acme`, whose specialist `support` has a row of every kind."""

from django.utils import timezone

from executions.insights.misses import missed_texts
from executions.models import Thread
from skills.actions.editing import settings_revision
from skills.actions.invitations import invite
from skills.actions.keys import create_key
from skills.actions.reviews import request_review
from skills.actions.synonyms import key_of, options_in_draft
from skills.catalog.live import catalog_of
from skills.models import Organization, Specialist
from skills.roles import MEMBER_ROLES, Actor
from skills.services.saved_tests.accepting import acceptance_of
from skills.services.saved_tests.spec import Script
from skills.services.validation.parsing import parse
from tests.admin_client import SUPPORT, logged_in
from tests.api_client import Api
from tests.definitions import ask, flow, guidance
from tests.executions.channels.customers import Customer, add_channel
from tests.factories import MembershipFactory, SpecialistFactory
from tests.signing_in import give_app
from tests.snapshots import made_once

SECRET = "hush"  # is in every name and text, so that a leak can be seen
URL = "https://shop.example/orders"  # is stored, and never called
TEST_TURN = {"text": "hi", "at": "2026-03-01T09:30:00Z", "expect": {"reply_contains": []}}
MODEL = {"name": "hush_model", "provider": "openai", "model": "small"}
ARTICLE = {"title": "hush hours", "text": "From nine.", "url": URL, "questions": ["When?"]}
CHANNEL = {"kind": "web", "config": {"allowed_origins": ["https://shop.example"]}}
_WHATSAPP = dict.fromkeys(("access_token", "app_secret", "verify_token"), "0123456789abcdef" * 2)


def make_world():
    """A value for each parameter of an address or a form, naming something that exists."""
    world = made_once("access", _make_rows)
    acme = Organization.objects.get(slug="acme")
    colleague = MembershipFactory(organization=acme, role="owner", user__username="hush-colleague")
    give_app(colleague.user)
    invitation, _ = invite(colleague.actor, "hush@example.com", "member")
    return world | {"members": str(colleague.id), "invitations": str(invitation.id)}


def _make_rows():
    support = SpecialistFactory(organization__slug="acme", slug="support", name="hush support")
    SpecialistFactory(organization=support.organization, slug="sales")
    api = Api(support)
    for tool in ("hush_tool", "hush_offered"):
        api.add_tool(tool, function="example_shop.order_lookup")
    api.ok("post", "../../models/", MODEL)
    size = ask("size", validation={"type": "choice", "options": ["hush small", "hush large"]})
    api.publish("hush-flow", flow("order", size, name="hush at first"))
    skill = api.publish("hush-flow", flow("order", size, name="hush flow"))
    advice = api.publish("hush-advice", guidance("advice", name="hush", tools=["hush_offered"]))
    archived = api.publish("hush-archived", guidance("old", name="hush"))
    api.ok("delete", "skills/hush-archived/")
    api.ok("put", "skills/hush-flow/", {"definition": flow("order", size, name="hush draft")})
    turn = api.say("my hush order")
    api.say("zebras and giraffes", thread="hush")
    (customer := Customer(add_channel(support), "hush")).says("talk to a human")
    api.configure(prompt_assembler_enabled=False)

    support, acme = Specialist.across_organizations.get(slug="support"), support.organization_id
    admin = Actor(acme, "admin", MEMBER_ROLES["admin"], person="admin")
    drafted = support.skills.get(slug="hush-flow")
    wrong = {**TEST_TURN, "text": "order", "expect": {"reply_contains": ["hush"]}}
    test = api.ok("post", "tests/", {"name": "hush test", "turns": [wrong]})
    article = api.ok("post", "articles/", ARTICLE)["id"]
    saved = support.tests.get()
    acceptance = acceptance_of(parse(Script, saved.script), catalog_of(support), timezone.now())
    rows = {
        "orgs": "acme",
        "specialists": "support",
        "skills": "hush-flow",
        "archived": archived["id"],
        "versions": 1,
        "source_ref": f"{skill['id']}:1",
        "reviews": request_review(admin, drafted).id,
        "tools": "hush_tool",
        "models": "hush_model",
        "tests": test["id"],
        "articles": article,
        "channels": api.ok("post", "channels/", {**CHANNEL, "name": "hush"})["id"],
        "chat": customer.channel.id,
        "hooks": add_channel(support, "whatsapp", _WHATSAPP, phone_number_id="1").id,
        "turns": turn["id"],
        "executions": turn["execution"]["id"],
        "runs": turn["execution"]["id"],
        "conversations": Thread.across_organizations.get(name="t").id,
        "conversation": customer.conversation.id,
        "inbox": customer.conversation.id,
        "keys": create_key(Actor.command(acme), "runtime", "hush key")[0].id,
        # For bodies and forms.
        "advice": f"{advice['id']}:1",
        "article_hex": article.replace("-", ""),
        "miss": next(iter(missed_texts(support, timezone.now()))),
        "option": key_of(options_in_draft(drafted, "size")[0]),
        "settings_revision": settings_revision(support),
        "test_fingerprint": saved.fingerprint,
        "acceptance": acceptance.fingerprint,
        "chat_token": _chat_token(support),
    }
    return {name: str(value) for name, value in rows.items()}


def _chat_token(specialist):
    tester = MembershipFactory(organization=specialist.organization)
    reply = logged_in(tester).post(f"{SUPPORT}skills/hush-flow/chat/", {"text": "order"})
    tester.user.delete()  # users are not among the rows that are made once
    return reply.context["token"]
