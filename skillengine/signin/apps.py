from allauth.account.apps import AccountConfig


class AccountWithoutMiddleware(AccountConfig):
    def ready(self) -> None:
        """allauth would insist on its middleware for all routes. `urls.py` gives it to its own."""
