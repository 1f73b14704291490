"""That a turn costs the same however long the thread, the history and the list of skills."""

from collections.abc import Iterator
from datetime import timedelta
from uuid import uuid4

from django.db import connection, transaction

from benchmarks import traffic
from benchmarks.speed import shop
from benchmarks.speed.costs import CONNECTIONS, ROUNDS
from benchmarks.speed.load import NOTHING, Sample, megabytes, play
from benchmarks.speed.sites import Site, served
from executions.models import Turn
from skills.models import Skill, Specialist, Version

THREADS, STORED_TURNS = 100, 1_000_000


def long_thread(site: Site) -> Iterator[str]:
    """Turns 5 and 200 are the same step of the flow."""
    young, old = ([shop.conversation(turns) for _ in range(THREADS)] for turns in (5, 200))
    play(site.target, [thread[:-1] for thread in old + young], CONNECTIONS)
    in_turns = [thread[-1:] for pair in zip(young, old, strict=True) for thread in pair]
    latencies = play(site.target, in_turns).latencies
    yield _compared(
        "Turn 200 / turn 5", Sample(latencies[1::2], 0, 0), Sample(latencies[::2], 0, 0)
    )


def many_skills(site: Site) -> Iterator[str]:
    samples = dict.fromkeys((1_000, 10), NOTHING)
    for size in samples:
        site.add_specialist(f"of-{size}", {f"s{n}": shop.guidance(n) for n in range(size)})
        play(site.target, [shop.question_about(f"of-{size}", 0)])
    for round_ in range(ROUNDS):
        for size in samples:
            topics = ((round_ * 200 + each) % size for each in range(200))
            asked = [shop.question_about(f"of-{size}", topic) for topic in topics]
            samples[size] += play(site.target, asked)
    yield _compared("A keyword turn with 1,000 live skills / with 10", *samples.values())


def many_specialists(site: Site) -> Iterator[str]:
    """Each is large enough for the first 200 to fill the cache."""
    site.add_specialist("copy-0", {f"s{n}": shop.guidance(n, keywords=250) for n in range(8)})
    _copy(Specialist.across_organizations.get(slug="copy-0"), 2_000)
    used = []
    with site.fresh_worker() as target:
        for numbers in (range(200), range(200, 2_000)):
            play(target, [shop.question_about(f"copy-{n}", 0) for n in numbers], CONNECTIONS)
            used.append(megabytes(target.pid))
    yield (
        f"Memory after 2,000 specialists / after 200: {used[1] / used[0]:.2f} "
        f"({used[1]:.0f} and {used[0]:.0f} MB)"
    )


def long_history(site: Site) -> Iterator[str]:
    """Beside a second installation, which starts empty."""
    turns = Turn.across_organizations
    traffic.keep_originals()
    traffic.add_copies(1, STORED_TURNS // turns.count(), timedelta(hours=1))
    full = empty = NOTHING
    with served(connection.vendor) as other:
        for each in (site, other):
            play(each.target, shop.conversations(20))
        for _ in range(ROUNDS):
            full += play(site.target, shop.conversations(100))
            empty += play(other.target, shop.conversations(100))
    yield _compared(f"{turns.count():,} stored turns / none", full, empty)


def _compared(what: str, large: Sample, small: Sample) -> str:
    times = f"{large.p50 * 1000:.2f} and {small.p50 * 1000:.2f} ms"
    return f"{what}, median latency: {large.p50 / small.p50:.2f} ({times})"


@transaction.atomic
def _copy(specialist: Specialist, total: int) -> None:
    """Row by row, because importing thousands would take minutes."""
    skills = list(specialist.skills.select_related("published"))
    for number in range(1, total):
        specialist.id, specialist.slug = uuid4(), f"copy-{number}"
        Specialist.across_organizations.bulk_create([specialist])
        versions = []
        for skill in skills:
            version = skill.published
            assert version
            skill.id, version.id = uuid4(), uuid4()
            skill.specialist, skill.published, version.skill = specialist, version, skill
            versions.append(version)
        Skill.across_organizations.bulk_create(skills)
        Version.across_organizations.bulk_create(versions)
