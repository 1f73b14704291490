"""The refusals that only a visitor gets."""

from skills.services.errors import Forbidden, Refusal


class BadToken(Refusal):
    status, code = 401, "unauthenticated"


class BadIdentity(Refusal):
    status, code = 401, "invalid_identity"


class ForeignOrigin(Forbidden):
    code = "origin_not_allowed"
