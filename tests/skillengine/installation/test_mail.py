from aiosmtpd.controller import Controller

from tests.server import free_port


class Senders(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(envelope.mail_from)
        return "250 OK"


def test_mail_goes_unencrypted_only_when_that_is_set(machine):
    server = Controller(Senders(), "127.0.0.1", free_port(), server_hostname="localhost")
    machine.variables |= {
        "SKILLENGINE_SMTP_HOST": "127.0.0.1",
        "SKILLENGINE_SMTP_PORT": server.port,
        "SKILLENGINE_MAIL_FROM": "Skill Engine <bot@example.com>",
    }
    server.start()
    try:
        assert "STARTTLS" in machine.run("sendtestemail", "you@example.com").stderr
        machine.run("sendtestemail", "you@example.com", SKILLENGINE_SMTP_SECURITY="none")
    finally:
        server.stop()
    assert server.handler == ["bot@example.com"]
