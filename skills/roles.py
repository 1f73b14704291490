"""Who is acting, and what each role may do."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from uuid import UUID

from skills.services.errors import Forbidden


class Ability(Enum):
    READ = "read this organization's skills and history"
    EVALUATE = "evaluate messages"
    RUN = "use the runtime routes"
    AUTHOR = "change specialists, skills and tools"
    ANSWER = "use the inbox"
    MANAGE = "manage members and keys"


_READER = frozenset({Ability.READ, Ability.EVALUATE})
MEMBER_ROLES: Mapping[str, frozenset[Ability]] = {
    "owner": frozenset(Ability),
    "admin": _READER | {Ability.AUTHOR, Ability.ANSWER},
    "member": _READER,
    "agent": frozenset({Ability.ANSWER}),
}
KEY_ROLES: Mapping[str, frozenset[Ability]] = {
    "admin": _READER | {Ability.AUTHOR, Ability.RUN, Ability.ANSWER},
    "member": _READER,
    "runtime": frozenset({Ability.EVALUATE, Ability.RUN}),
    "agent": frozenset({Ability.ANSWER}),
}


@dataclass(frozen=True)
class Actor:
    """A member, a key or a command, inside one organization."""

    organization_id: UUID
    name: str  # as the audit log and a version's author show it
    abilities: frozenset[Ability]
    key_prefix: str = ""  # tells keys of one name apart
    person: str = ""  # a member's name, which the keys that they make have too
    specialist_id: UUID | None = None  # the only one that a limited key reaches

    @classmethod
    def command(cls, organization_id: UUID) -> "Actor":
        return cls(organization_id, "command line", frozenset(Ability))

    @classmethod
    def key(
        cls,
        organization_id: UUID,
        name: str,
        role: str,
        prefix: str = "",
        *,
        made_by: str = "",
        specialist_id: UUID | None = None,
    ) -> "Actor":
        """A key that the command line made has no maker, and is a person of its own."""
        name, person = f"key {name or prefix}", made_by or f"key {prefix}"
        return cls(organization_id, name, KEY_ROLES[role], prefix, person, specialist_id)

    def counts_as(self, person: str) -> bool:
        return self.person.casefold() == person.casefold()

    def can(self, ability: Ability) -> bool:
        return ability in self.abilities

    def require(self, ability: Ability) -> None:
        if not self.can(ability):
            raise Forbidden(f"Your role may not {ability.value}.")
