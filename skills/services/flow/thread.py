"""What the engine is told of a thread, and hands back after each turn."""

from dataclasses import dataclass, field

from skills.services.flow.run import Run


@dataclass(frozen=True)
class Memory:
    """What one turn leaves for the next, outside any run."""

    guidance: list[str] = field(default_factory=list)  # ids of the skills that last applied
    turns_carried: int = 0
    # A secret may come late, come twice, or be quoted by the host. `secret_memory` keeps the rest.
    awaits_secret: bool = False  # a run was ended while it waited for a sensitive answer
    secret_patterns: list[str] = field(default_factory=list)  # of recent sensitive questions
    secret_turns: int = 0  # for which those still apply
    late_pattern: str | None = None  # finds the answer to one that was left unanswered
    secret_digests: list[str] = field(default_factory=list)  # of recent sensitive answers
    turns_since_secret: int = 0  # matters only while there are digests or a late pattern
    was_withheld: bool = False  # the last message was taken for a stray secret, and not used


@dataclass(frozen=True)
class ThreadState:
    language: str | None = None
    run: Run | None = None  # the one in progress
    memory: Memory = field(default_factory=Memory)
    paused: tuple[Run, ...] = ()  # from the bottom of the stack up
    name: str | None = None

    @property
    def awaits_secret(self) -> bool:
        return self.memory.awaits_secret or (self.run is not None and self.run.awaits_secret)
