"""Sends people their links."""

import logging
import smtplib

from django.conf import settings
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse

from skills.models.links import Link
from skills.services.errors import Unavailable

logger = logging.getLogger(__name__)


class MailFailed(Unavailable):
    pass


def link_address(kind: str, token: str, site: str = "") -> str:
    """A mailed link has no `site`: a request's Host header would let a stranger choose it."""
    site = settings.SKILLENGINE_PUBLIC_URL or site or settings.SKILLENGINE_LIKELY_URL
    # In the query, which neither our log nor the proxy's that we document has.
    return site + reverse("open_link", kwargs={"kind": kind}, query={"token": token})


def send_link(kind: str, to: str, token: str, link: Link) -> None:
    """The first line of the kind's template is the subject."""
    context = {"link": link, "url": link_address(kind, token)}
    subject, _, body = render_to_string(f"skills/mail/{kind}.txt", context).partition("\n")
    try:
        send_mail(" ".join(subject.split()), body.strip(), None, [to])
    except (OSError, ValueError) as error:  # SMTP's errors are OSErrors too
        logger.warning("A mail was not sent: %s", error)
        raise MailFailed(f"The e-mail was not sent, because {_cause(error)}.") from None


def _cause(error: Exception) -> str:
    """In our own words, since a server's may quote the message."""
    match error:
        case smtplib.SMTPAuthenticationError():
            return "the mail server refused this installation's login"
        case smtplib.SMTPRecipientsRefused() | ValueError():
            return "the address was refused"
        case smtplib.SMTPResponseException(smtp_code=code):
            return f"the mail server answered with error {code}"
    return "the connection to the mail server failed"
