"""What a turn costs when a worker serves several large specialists in rotation."""

from benchmarks.speed.load import play
from benchmarks.tenants.neighbour import Neighbour

SPECIALISTS = 5


def in_rotation(neighbour: Neighbour) -> list[str]:
    site, slugs = neighbour.site, [f"rotated-{n}" for n in range(SPECIALISTS)]
    for slug in slugs:
        site.add_specialist(slug, neighbour.skills())

    def cpu(slugs: list[str], rounds: int) -> float:
        turns = [
            [neighbour.turn(slug, "topic0word0x", "Explain topic 0.")] for slug in slugs * rounds
        ]
        return play(site.target, turns).cpu * 1000

    cpu(slugs, 1)  # compiles them
    several, one = cpu(slugs, 40), cpu(slugs[-1:], 40 * SPECIALISTS)
    return [
        f"a turn with {SPECIALISTS} large specialists in rotation / with one: "
        f"CPU {several / one:.2f} ({several:.1f} and {one:.1f} ms)"
    ]
