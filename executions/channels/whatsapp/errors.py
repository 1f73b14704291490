"""What Meta's error codes mean. Its own wording is never shown, since it may quote the request."""

from executions.channels.adapter import DeliveryError

_PASSING = {
    (130429, 4, 80007): "Too many messages or calls were made in a short time.",
    (131056,): "Too many messages were sent to this customer in a short time.",
    (131000, 131016, 131057): "The service has a passing fault.",
}
_PERMANENT = {
    (131047,): "More than 24 hours have passed since the customer last wrote.",
    (131026,): "The message cannot be delivered to this customer.",
    (190, 0): "The access token is wrong or has expired. Use a system user's permanent token.",
    (10, 200): "The access token lacks the permission to send from this number.",
    (100,): "The request was not accepted. Check the phone number id and the API address.",
    (131042,): "The business account has a problem with its payment method.",
    (368, 131031): "The business account is restricted.",
}


def error_of(code: int, *, may_pass: bool = False) -> DeliveryError:
    """`may_pass` decides for a code that is not known here."""
    for meanings in (_PASSING, _PERMANENT):
        for codes, meaning in meanings.items():
            if code in codes:
                reason = f"WhatsApp gave error {code}. {meaning}"
                return DeliveryError(reason, permanent=meanings is _PERMANENT)
    return DeliveryError(f"WhatsApp gave error {code}.", permanent=not may_pass)
