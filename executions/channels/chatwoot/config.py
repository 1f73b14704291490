from typing import Annotated

from pydantic import Field

from executions.channels.credentials import ServiceUrl, Token
from skills.services import limits
from skills.services.definition.fields import Name
from skills.services.validation.parsing import Strict


class ChatwootConfig(Strict):
    base_url: ServiceUrl = Field(
        title="Chatwoot's address", description="Such as https://app.chatwoot.com."
    )
    access_token: Token = Field(
        title="Access token", description="The bot's own, not an agent's.", repr=False
    )
    webhook_secret: Token = Field(
        title="Webhook secret",
        description="The bot's. Before Chatwoot 4.13, make one up: 20 or more letters and digits.",
        repr=False,
    )
    teams: dict[Name, Annotated[int, Field(gt=0)]] = Field(
        default={},
        max_length=limits.CHANNEL_TEAMS,
        title="Teams",
        description="For each team that a skill hands over to, its id in Chatwoot.",
    )
