"""A secret waits in the session for the redirect, so that a reload makes no second one."""

from skills.admin.base import Page
from skills.encryption import seal, unseal


def keep_for_showing(page: Page, url: str, secret: str) -> None:
    page.request.session[f"secret for {url}"] = seal(secret)


def show_once(page: Page) -> str:
    sealed = page.request.session.pop(f"secret for {page.request.path}", None)
    return str(unseal(sealed)) if sealed else ""
