"""A real SMTP server on loopback."""

import re
import socket
from contextlib import contextmanager
from email import message_from_bytes, policy

from aiosmtpd.controller import Controller


class Mailbox(list):
    refusal = None  # such as "451 Try later"
    link = None  # in the last message

    async def handle_DATA(self, server, session, envelope):
        if not self.refusal:
            self.append(message_from_bytes(envelope.content, policy=policy.default))
            self.link = re.search(r"http\S+", self[-1].get_content())[0]
        return self.refusal or "250 OK"


@contextmanager
def mail_server(settings):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = Controller(Mailbox(), "127.0.0.1", port, server_hostname="localhost")
    server.start()
    settings.SKILLENGINE_SENDS_MAIL = True
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT, settings.EMAIL_USE_TLS = "127.0.0.1", port, False
    settings.DEFAULT_FROM_EMAIL = "engine@example.com"
    yield server.handler
    server.stop()
