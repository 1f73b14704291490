import pytest

from tests.mail_server import mail_server


@pytest.fixture
def mailbox(settings):
    with mail_server(settings) as mailbox:
        yield mailbox
