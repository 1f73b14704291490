"""Adds the shop from `shop.json`, `skills/<slug>.json` and `articles/<language>.toml`."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.db import transaction

from executions.channels.actions import create_channel
from executions.models import Channel
from skills.actions import articles, organizations, skills, specialists, tools
from skills.models import Organization, Specialist, Tool
from skills.roles import Actor
from skills.services.knowledge.article import ArticleSpec
from skills.services.validation.parsing import parse

ORGANIZATION, SPECIALIST = "demo", "shop"
_FOLDER = Path(__file__).parent


@transaction.atomic
def add_shop() -> Organization:
    """A shop that is there already is left as its operators have changed it."""
    organization = Organization.objects.filter(slug=ORGANIZATION).first()
    organization = organization or organizations.create_organization(ORGANIZATION, "Demo")
    if Specialist.objects.of(organization.id).filter(slug=SPECIALIST).exists():
        return organization

    actor = Actor.command(organization.id)
    shop = _read(_FOLDER / "shop.json")
    kept = Tool.objects.of(organization.id)  # by a shop that has been given another slug
    for tool in shop["tools"]:
        if not kept.filter(name=tool["name"]).exists():
            tools.create_tool(actor, tool)
    specialist = specialists.create_specialist(actor, {"slug": SPECIALIST, **shop["specialist"]})
    drafts = {file.stem: _read(file) for file in sorted(_FOLDER.glob("skills/*.json"))}
    # A shared flow, which has no trigger, must be live before those that call it.
    for slug in sorted(drafts, key=lambda slug: "trigger" in drafts[slug]):
        skills.create_skill(actor, specialist, slug, drafts[slug], publish=True)
    articles.save_articles(actor, specialist, dict(_articles()))
    return organization


def web_chat(organization: Organization) -> Channel:
    """The shop's, which is added if it has none."""
    shop = Specialist.objects.of(organization.id).get(slug=SPECIALIST)
    chats = Channel.objects.of(organization.id).filter(specialist=shop, kind="web")
    return chats.order_by("-enabled", "created_at").first() or create_channel(
        Actor.command(organization.id), shop, _read(_FOLDER / "shop.json")["channel"]
    )


def _articles() -> Iterator[tuple[str, ArticleSpec]]:
    for file in sorted(_FOLDER.glob("articles/*.toml")):
        for name, fields in tomllib.loads(file.read_text(encoding="utf-8")).items():
            key = f"{file.stem}/{name}"
            place = {"language": file.stem, "url": f"https://example.com/help/{key}"}
            yield key, parse(ArticleSpec, fields | place)


def _read(file: Path) -> Any:
    return json.loads(file.read_bytes())
