from django.contrib.auth.decorators import login_required
from django.urls import path
from django.views.decorators.cache import never_cache

from skills.admin import links
from skills.admin.account.address import AddressPage, ConfirmAddressPage
from skills.admin.account.join import JoinPage
from skills.admin.account.passwords import ForgotPasswordPage, ResetPasswordPage
from skills.admin.once import once

urlpatterns = [
    *(
        path(f"links/{kind}/", never_cache(links.open_link), {"kind": kind}, name="open_link")
        for kind in links.KINDS
    ),
    path("links/too-many/", links.too_many_links, name="too_many_links"),
    path("join/", never_cache(once(JoinPage.as_view())), name="join"),
    path("forgot/", never_cache(ForgotPasswordPage.as_view()), name="forgot_password"),
    path("reset/", never_cache(once(ResetPasswordPage.as_view())), name="reset_password"),
    path("address/", never_cache(login_required(AddressPage.as_view())), name="email_address"),
    path(
        "address/confirm/",
        never_cache(login_required(ConfirmAddressPage.as_view())),
        name="confirm_address",
    ),
]
