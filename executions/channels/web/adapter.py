from executions.channels.adapter import Adapter, Capabilities
from executions.channels.web.config import WebConfig
from skills.services import limits


class WebChat(Adapter[WebConfig]):
    title = "Web chat"
    config_model = WebConfig
    secrets = ("identity_secret",)
    capabilities = Capabilities(
        text_chars=limits.FILLED_CHARS,
        buttons=100,
        label_chars=limits.FILLED_CHARS,
        text_chars_with_buttons=limits.FILLED_CHARS,
        is_polled=True,
    )
