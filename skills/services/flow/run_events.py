"""Which run each event of a turn belongs to, since one turn may move several."""

from skills.services.events import Event, RunEnded, RunPaused


def run_ids(happened: list[Event], last_run_id: str) -> list[str]:
    """The run of each event. Every run of a turn but the last closes with its pause or its end."""
    ids, run_id = [], last_run_id
    for event in reversed(happened):
        if isinstance(event, RunPaused | RunEnded):
            run_id = event.run_id
        ids.append(run_id)
    return ids[::-1]
