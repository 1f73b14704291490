from datetime import timedelta

from executions.channels.adapter import Adapter, Capabilities
from executions.channels.whatsapp.config import WhatsAppConfig


class WhatsApp(Adapter[WhatsAppConfig]):
    title = "WhatsApp"
    config_model = WhatsAppConfig
    secrets = ("access_token", "app_secret")
    capabilities = Capabilities(
        text_chars=4_096,
        buttons=10,
        label_chars=24,
        text_chars_with_buttons=1_024,
        joins_messages=True,
        reply_window=timedelta(hours=24),
    )
