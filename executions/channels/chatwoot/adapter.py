from executions.channels.adapter import Adapter, Capabilities
from executions.channels.chatwoot.config import ChatwootConfig


class Chatwoot(Adapter[ChatwootConfig]):
    title = "Chatwoot"
    config_model = ChatwootConfig
    secrets = ("access_token", "webhook_secret")
    capabilities = Capabilities(
        text_chars=4_000,
        buttons=10,
        label_chars=200,
        text_chars_with_buttons=4_000,
        has_own_inbox=True,
    )
