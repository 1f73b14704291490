"""The steps that a run has taken and what each stored, so that a correction can undo them."""

from typing import Any

from skills.services import limits
from skills.services.flow.paths import dig
from skills.services.flow.run import Footprint, Overwritten, Run
from skills.services.text.masking import MASK
from skills.services.validation.cleaning import json_bytes


def entering(run: Run, step_id: str) -> Run:
    """The run at a new step. A long loop forgets its trail, and what came before then stands."""
    is_long = len(run.trail) >= 2 * limits.STEPS
    if is_long or (run.overwritten and json_bytes(run.overwritten) > limits.RUN_DATA_BYTES):
        run = run.but(trail=[], overwritten=[])
    return run.but(
        step_id=step_id,
        visits={**run.visits, step_id: run.visits.get(step_id, 0) + 1},
        trail=[*run.trail, Footprint(step_id=step_id, added=[], typed=[])],
        attempts=0,
        detours=0,
        question_id=None,
        follow_up=None,
        has_given_help=False,
        vague_time=None,
    )


def storing(run: Run, key: str, value: Any, typed: list[str]) -> Run:
    """The run with the value. `typed` are the paths in it that the customer answered."""
    data, overwritten = {**run.data, key: value}, run.overwritten
    if not run.trail:
        return run.but(data=data)
    *before, last = run.trail
    added = last["added"] if key in run.data else [*last["added"], key]
    if key in run.data and run.data[key] != value:
        old, shown = run.data[key], run.shown_data.get(key)
        overwritten = [*overwritten, Overwritten(at=len(before), key=key, value=old, shown=shown)]
    last = Footprint(step_id=last["step_id"], added=added, typed=typed)
    return run.but(data=data, trail=[*before, last], overwritten=overwritten)


def after_acting(run: Run) -> Run:
    """Nothing before a call that changes something can be undone."""
    return run.but(trail=[], overwritten=[], has_acted=True)


def undone(run: Run, at: int) -> Run:
    """The run as it was before this place in its trail, with the later answers pending.

    A yes or a no is not kept: it was said of values that may change.
    """
    data, shown, visits = dict(run.data), dict(run.shown_data), dict(run.visits)
    pending, pending_data = dict(run.pending), dict(run.pending_data)
    for place, footprint in reversed(list(enumerate(run.trail))[at:]):
        for path in footprint["typed"]:
            value = dig(data, path.split("."))
            if not (path in pending or path in run.reopened or isinstance(value, bool)):
                as_shown = dig(shown, path.split("."))
                pending[path] = value
                pending_data[path] = MASK if as_shown is None and value is not None else as_shown
        for each in reversed(run.overwritten):
            if each["at"] == place:
                data[each["key"]], shown[each["key"]] = each["value"], each["shown"]
        # The answer that is to be asked again stands until it is replaced.
        for key in footprint["added"]:
            if not (place == at and key in run.reopened):
                data.pop(key, None)
                shown.pop(key, None)
        visits[footprint["step_id"]] -= 1
    return run.but(
        data=data,
        shown_data=shown,
        visits=visits,
        pending=pending,
        pending_data=pending_data,
        trail=run.trail[:at],
        overwritten=[each for each in run.overwritten if each["at"] < at],
    )
