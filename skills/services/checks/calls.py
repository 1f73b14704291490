"""Checks of which flows call which. They concern several skills, so `check` cannot make them."""

from collections.abc import Mapping, Sequence

from skills.services import limits
from skills.services.catalog import Catalog
from skills.services.definition import CallStep, Definition
from skills.services.errors import Problem

_MOST_NAMED = 20

Links = Mapping[str, Sequence[str]]  # by slug


class CallGraph:
    def __init__(self, live: Mapping[str, Definition]) -> None:
        """`live` is by slug. It may leave out the skills that neither call nor are asked about."""
        self._guidance = {slug for slug, each in live.items() if each.kind == "guidance"}
        self._called = {slug: sorted(each.called_flows) for slug, each in live.items()}
        self._callers: dict[str, list[str]] = {}
        for caller, called in sorted(self._called.items()):
            for slug in called:
                self._callers.setdefault(slug, []).append(caller)

    @classmethod
    def of(cls, catalog: Catalog) -> "CallGraph":
        return cls({skill.slug: skill.definition for skill in catalog.skills.values()})

    def problems(self, slug: str, definition: Definition) -> list[Problem]:
        """What forbids publishing `definition` under this slug."""
        if definition.kind == "guidance":
            reason = self.why_needed(slug)
            return [Problem("steps", f"This must stay a flow. {reason}")] if reason else []
        faults = {called: self._fault(slug, called) for called in definition.called_flows}
        return [
            Problem(f"steps.{index}.skill", fault)
            for index, step in enumerate(definition.steps)
            if isinstance(step, CallStep) and (fault := faults[step.skill])
        ]

    def why_needed(self, slug: str) -> str | None:
        """A sentence that names the flows which call this one, if any do."""
        callers = [f'"{caller}"' for caller in self._callers.get(slug, ()) if caller != slug]
        if not callers:
            return None
        named, more = ", ".join(callers[:_MOST_NAMED]), len(callers) - _MOST_NAMED
        rest = f" and {more} more" if more > 0 else ""
        return f'"{slug}" is called by the live flow{"s" * (len(callers) > 1)} {named}{rest}.'

    def _fault(self, slug: str, called: str) -> str | None:
        if called == slug:
            return "A flow cannot call itself."
        if called not in self._called:
            return f'There is no live flow "{called}". Publish it and switch it on first.'
        if called in self._guidance:
            return f'"{called}" is guidance. Only a flow can be called.'
        below = _chains(called, self._called)
        if cycle := next((chain for chain in below if chain[-1] == slug), None):
            return f"Flows cannot call each other in a cycle: {_shown([slug, *cycle])}."
        longest = [*reversed(_chains(slug, self._callers)[-1]), *below[-1]]
        if len(longest) > limits.RUNS_PER_THREAD:
            most = limits.RUNS_PER_THREAD
            return f"A chain of calls may have at most {most} flows. This makes {_shown(longest)}."
        return None


def _chains(start: str, links: Links) -> list[list[str]]:
    """From the shortest to the longest, one for each end and length, as far as a thread can go."""
    chains = level = [[start]]
    for _ in range(limits.RUNS_PER_THREAD):
        onward = {end: [*chain, end] for chain in level for end in links.get(chain[-1], ())}
        level = list(onward.values())
        chains = chains + level
    return chains


def _shown(chain: list[str]) -> str:
    return " → ".join(chain)
