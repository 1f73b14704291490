"""What the turns cost that come all at once, just after a large specialist is edited."""

import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import psutil

from benchmarks.speed.load import play
from benchmarks.tenants.neighbour import Neighbour

TURNS = 32
_numbers = count()


def after_an_edit(neighbour: Neighbour) -> list[str]:
    api, skills = neighbour.site.api, neighbour.skills()
    neighbour.site.add_specialist("large", skills)

    def edit_persona() -> None:
        persona = {"persona": f"You are assistant number {next(_numbers)}."}
        api.patch("specialists/large/", json=persona).raise_for_status()

    def edit_skill() -> None:
        changed = skills["topic-0"] | {"name": f"Name {next(_numbers)}"}
        body = {"definition": changed, "publish": True}
        api.put("specialists/large/skills/topic-0/", json=body).raise_for_status()

    _burst(neighbour)
    lines = []
    for what, edit in [("the persona", edit_persona), ("a skill", edit_skill)]:
        before, after = [], []
        for _ in range(3 * neighbour.size.rounds):
            before.append(_burst(neighbour))
            edit()
            after.append(_burst(neighbour))
        cpu = [sum(cpu for cpu, _ in bursts) / len(bursts) * 1000 for bursts in (after, before)]
        memory = max(peak for _, peak in after), min(peak for _, peak in before)
        lines.append(
            f"{TURNS} turns after an edit of {what} / before it: "
            f"CPU {cpu[0] / cpu[1]:.2f} ({cpu[0]:.0f} and {cpu[1]:.0f} ms), "
            f"memory {memory[0] / memory[1]:.2f} ({memory[0]:.0f} and {memory[1]:.0f} MB)"
        )
    return lines


def _burst(neighbour: Neighbour) -> tuple[float, float]:
    """The server's CPU seconds, and the worker's highest resident megabytes meanwhile."""
    target = neighbour.site.target
    [worker] = psutil.Process(target.pid).children()
    texts = [f"about topic{n}word0x, case {next(_numbers)}" for n in range(TURNS)]
    turns = [[neighbour.turn("large", text, f"Explain topic {n}.")] for n, text in enumerate(texts)]
    with ThreadPoolExecutor(1) as pool:
        playing, peak = pool.submit(play, target, turns, TURNS), worker.memory_info().rss
        while not playing.done():
            peak = max(peak, worker.memory_info().rss)
            time.sleep(0.005)
    return playing.result().cpu_seconds, peak / 1e6
