"""Operators add, change and delete channels."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from django.db.models import QuerySet
from pydantic import Field

from executions.channels.kinds import ADAPTERS
from executions.models import Channel, ChannelMessage, Conversation
from skills.actions.audit import record
from skills.actions.inputs import valid_name
from skills.actions.locks import lock, locked_specialist
from skills.encryption import seal
from skills.models import Specialist
from skills.models.batches import batches, delete
from skills.models.bounds import MOST_COUNTED, count_up_to
from skills.models.tenancy import find
from skills.roles import Actor
from skills.services import limits
from skills.services.definition.fields import Name
from skills.services.errors import Invalid
from skills.services.validation.cleaning import clean
from skills.services.validation.parsing import Strict, parse
from skills.services.validation.sizes import Limit

Kind = Literal["web", "whatsapp", "chatwoot"]


class ChannelSpec(Strict):
    """A channel as its operator writes it."""

    kind: Kind = Field(description="It cannot change.")
    name: Name = Field(default="", description="For operators. It defaults to the kind's name.")
    enabled: bool = True
    config: Annotated[dict[str, Any], Limit(limits.ITEMS)] = Field(
        default={}, repr=False, description="The kind's settings. Its secrets are never read back."
    )


@dataclass(frozen=True)
class Contents:
    """What is deleted with a channel. A count that is over `MOST_COUNTED` is not the whole."""

    conversations: int
    open_conversations: int  # waiting for a person, or with one
    messages: int


def create_channel(actor: Actor, specialist: Specialist, data: Mapping[str, Any]) -> Channel:
    with locked_specialist(actor, specialist) as specialist:
        others = Channel.objects.of(actor.organization_id).filter(specialist=specialist)
        if others.count() >= limits.CHANNELS:
            raise Invalid.at("", f"A specialist has at most {limits.CHANNELS} channels.")
        channel = Channel(organization_id=actor.organization_id, specialist=specialist)
        _fill(channel, parse(ChannelSpec, clean(dict(data)), is_new=True))
        channel.save()
        record(actor, "channel.create", channel, specialist, kind=channel.kind)
        return channel


def update_channel(actor: Actor, channel: Channel, changes: Mapping[str, Any]) -> Channel:
    """`config` keeps the keys that `changes` does not name, and null resets one."""
    with locked_specialist(actor, channel.specialist) as specialist:
        channel = lock(actor, channel)
        if changes.get("kind", channel.kind) != channel.kind:
            raise Invalid.at("kind", "A channel's kind cannot change. Add another channel.")
        before = _as_written(channel)
        kept = {"kind": channel.kind, "name": channel.name, "enabled": channel.enabled}
        spec = parse(ChannelSpec, kept | clean(dict(changes)), is_new=True)
        old_destination = _destination(channel.config)
        _fill(channel, spec, channel.config | channel.secrets)
        has_moved = _destination(channel.config) != old_destination
        if has_moved and "access_token" in channel.secrets and "access_token" not in spec.config:
            raise Invalid.at(
                "config.access_token",
                "The stored token does not follow a channel to another address. Give it again.",
            )
        after = _as_written(channel)
        if changed := [key for key in before | after if after.get(key) != before.get(key)]:
            channel.save()
            record(actor, "channel.update", channel, specialist, changed=changed)
        return channel


def delete_channel(actor: Actor, channel: Channel) -> None:
    """Its conversations leave the inbox. Their turns stay in the history."""
    with locked_specialist(actor, channel.specialist):
        channel = lock(actor, channel)
        channel.enabled = False
        channel.save(update_fields=["enabled"])
    conversations = Conversation.objects.of(actor.organization_id).filter(channel=channel)
    count = conversations.count()
    _delete_in_batches(conversations)
    with locked_specialist(actor, channel.specialist) as specialist:
        # Any that were busy. They are locked first, which is the order in which a message locks.
        list(conversations.select_for_update().values_list("pk"))
        channel = find(Channel.objects.of(actor.organization_id).select_for_update(), pk=channel.pk)
        record(actor, "channel.delete", channel, specialist, conversations=count)
        channel.delete()


def contents_of(channel: Channel) -> Contents:
    conversations = Conversation.across_organizations.filter(channel=channel)
    with_people = Conversation.objects.of(channel.organization_id).filter(
        state__in=(Conversation.State.WAITING, Conversation.State.WITH_AGENT), channel=channel
    )
    some = conversations.values("pk")[: MOST_COUNTED + 1]
    messages = ChannelMessage.across_organizations.filter(conversation__in=some)
    return Contents(
        count_up_to(conversations, MOST_COUNTED + 1),
        with_people.count(),
        count_up_to(messages, MOST_COUNTED + 1),
    )


def _delete_in_batches(conversations: QuerySet[Conversation]) -> None:
    """One transaction would hold up every other writer on SQLite."""
    for ids in batches(conversations, "customer"):
        messages = ChannelMessage.across_organizations.filter(conversation__in=ids)
        for message_ids in batches(messages, "conversation_id"):
            delete(messages.filter(pk__in=message_ids))
        delete(conversations.filter(pk__in=ids))


def _as_written(channel: Channel) -> dict[str, Any]:
    return {"name": channel.name, "enabled": channel.enabled, **channel.config, **channel.secrets}


def _destination(config: Mapping[str, Any]) -> str:
    """Where the access token is sent. Another version of the same API is the same place."""
    url = config.get("api_url") or config.get("base_url") or ""
    return re.sub(r"/v[0-9.]+$", "", url.rstrip("/"))


def _fill(channel: Channel, spec: ChannelSpec, kept: Mapping[str, Any] | None = None) -> None:
    adapter = ADAPTERS[spec.kind]
    given = {**(kept or {}), **spec.config}
    resets = {key for key in adapter.config_model.model_fields if given.get(key) is None}
    try:
        config = parse(
            adapter.config_model,
            {key: value for key, value in given.items() if key not in resets},
            default_language=channel.specialist.settings.default_language,
            is_new=True,
        ).model_dump(mode="json")
    except Invalid as invalid:
        within = [replace(p, path=f"config.{p.path}".rstrip(".")) for p in invalid.problems]
        raise Invalid(within) from None
    secrets = {key: value for key in adapter.secrets if (value := config.pop(key))}
    channel.kind, channel.enabled = spec.kind, spec.enabled
    channel.name = valid_name(spec.name) if spec.name.strip() else adapter.title
    channel.config, channel.sealed_secrets = config, seal(secrets) if secrets else ""
