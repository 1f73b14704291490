from executions.channels.adapter import Adapter, Capabilities
from skills.services import limits
from skills.services.validation.parsing import Strict


class WebConfig(Strict):
    allowed_origins: list[str] = []
    title: str = ""
    greeting: str = ""
    color: str = "#2f5bea"
    identity_secret: str = ""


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
