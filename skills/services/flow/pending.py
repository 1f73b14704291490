"""Answers that wait for their question. Those of a called flow pass down to it, and back up."""

from dataclasses import replace
from typing import Any

from skills.services.flow.run import Run


def with_answer(run: Run, path: str, value: Any, shown: Any, *, is_unasked: bool) -> Run:
    others = [each for each in run.unasked if each != path]
    return replace(
        run,
        pending={**run.pending, path: value},
        pending_data={**run.pending_data, path: shown},
        unasked=[*others, path] if is_unasked else others,
    )


def without_answer(run: Run, path: str) -> Run:
    kept = [each for each in [*run.pending, *run.reopened] if each != path]
    return _with_paths(_emptied(run), run, {each: each for each in kept})


def without(run: Run, key: str) -> Run:
    """Without what waits under this key, be it a question's or a call's."""
    if not (run.pending or run.reopened):
        return run
    kept = [path for path in [*run.pending, *run.reopened] if path.partition(".")[0] != key]
    return _with_paths(_emptied(run), run, {path: path for path in kept})


def passed_down(caller: Run, key: str, callee: Run) -> Run:
    """The callee with what waited for it under `key`."""
    parts = (path.partition(".") for path in [*caller.pending, *caller.reopened])
    names = {f"{key}.{rest}": rest for first, _, rest in parts if first == key and rest}
    return _with_paths(callee, caller, names)


def passed_up(callee: Run, key: str, caller: Run) -> Run:
    """The caller with what waited in a callee that it will call again."""
    names = {path: f"{key}.{path}" for path in [*callee.pending, *callee.reopened]}
    return _with_paths(caller, callee, names)


def _emptied(run: Run) -> Run:
    return replace(run, pending={}, pending_data={}, unasked=[], reopened=[])


def _with_paths(run: Run, source: Run, names: dict[str, str]) -> Run:
    """`names` says which of the source's paths the run gets, and what it calls them."""
    waiting = {old: new for old, new in names.items() if old in source.pending}
    return replace(
        run,
        pending=run.pending | {new: source.pending[old] for old, new in waiting.items()},
        pending_data=run.pending_data
        | {new: source.pending_data[old] for old, new in waiting.items()},
        unasked=[*run.unasked, *(names[old] for old in source.unasked if old in names)],
        reopened=[*run.reopened, *(names[old] for old in source.reopened if old in names)],
    )
