"""Where people set the address that gets their password resets."""

from django import forms
from django.conf import settings
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from skills.actions.addresses import ask_to_confirm_address, confirm_address, open_confirmation
from skills.admin.account.base import AccountPage, LinkPage
from skills.admin.forms import ActionForm
from skills.admin.links import held_digest
from skills.models import AddressConfirmation
from skills.signin.guessing import count_attempt
from skills.signin.sessions import is_fresh


class AddressForm(ActionForm):
    email = forms.EmailField(label="New address", max_length=254)


class AddressPage(AccountPage):
    template = "skills/account/address.html"

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render(form=AddressForm(), is_fresh=is_fresh(request))

    def post(self, request: HttpRequest) -> HttpResponse:
        user, form = request.user, AddressForm(request.POST)
        if not (settings.SKILLENGINE_SENDS_MAIL and isinstance(user, User) and is_fresh(request)):
            return redirect(request.path)
        if form.is_valid():
            count_attempt(request, "new address", user)
        sent = form.attempt(lambda data: ask_to_confirm_address(user, data["email"]))
        return self.render(form=form, is_fresh=True, sent=sent)


class ConfirmAddressPage(LinkPage[AddressConfirmation]):
    template = "skills/account/confirm_address.html"
    advice = "It works only for the account that asked for it, which can ask for another."

    def find(self) -> AddressConfirmation | None:
        # So a mistyped address gives a stranger nothing.
        link = open_confirmation(held_digest(self.request, "address"))
        return link if link and link.user == self.request.user else None

    def get(self, request: HttpRequest) -> HttpResponse:
        return self.render()

    def post(self, request: HttpRequest) -> HttpResponse:
        confirm_address(self.link)
        return redirect("email_address")
