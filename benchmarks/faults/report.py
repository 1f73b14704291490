"""The two tables: what was done and seen, and what the checks found."""

from collections import Counter

from benchmarks.faults import author, booking_checks, customers, flows, read_only, saboteur
from benchmarks.faults.ledger import Ledger

TURNS = "turns acknowledged"
HELD_BACK = "runs interrupted after the tool that does not deduplicate had acted"
# A run that lacks any of these has not tested what it claims to.
REQUIRED = (
    customers.REPEATS, customers.TWINS, customers.BURSTS,
    saboteur.BEFORE, saboteur.DURING, saboteur.AFTER, saboteur.STORED,
    saboteur.DECIDING, saboteur.WRITING, saboteur.CORRECTED,
    saboteur.CRASHES, author.PUBLISHES, author.ROLLBACKS, saboteur.HANGS,
)  # fmt: skip
_EXAMPLES = 5


def figures(ledger: Ledger) -> dict[str, int]:
    done, statuses = ledger.counts, Counter(exchange.status for exchange in ledger.exchanges)
    results = [event for turn in ledger.turns for event in turn.events("tool_answered")]
    runs = [run for turn in ledger.turns if (run := turn.response["execution"])]
    interrupted = {run["id"]: run for run in runs if run["end_reason"] == "interrupted"}
    charges = [call.visit for call in ledger.calls if call.tool == flows.CHARGE]
    visits = {run["collected_data"].get(flows.QUESTIONS[1]) for run in interrupted.values()}
    return {
        TURNS: len({message for message, _ in ledger.acknowledgements()}),
        **booking_checks.figures(ledger),
        **{deed: done[deed] for deed in (*REQUIRED, read_only.SPELLS, saboteur.MISSED)},
        "tool calls": len(ledger.calls),
        "calls of the tool that does not deduplicate": len(charges),
        "tool calls made again, with the same id": len(ledger.calls) - len(set(ledger.calls)),
        "tool calls that timed out or failed": sum(bool(event["error"]) for event in results),
        "runs interrupted": len(interrupted),
        HELD_BACK: len(visits.intersection(charges)),
        "requests whose connection broke": statuses[None],
        "requests answered 503": statuses[503],
        "requests answered 409": statuses[409],
        customers.LATE: done[customers.LATE],
    }


def shortfalls(ledger: Ledger, turns: int) -> list[str]:
    found = figures(ledger)
    required = [*REQUIRED, HELD_BACK, *booking_checks.REQUIRED, *read_only.required(ledger)]
    wanted = {TURNS: turns} | dict.fromkeys(required, 1)
    return [f"Too few {name}: {found[name]}." for name in wanted if found[name] < wanted[name]]


def tables(done: dict[str, dict[str, int]], violations: dict[str, dict[str, list[str]]]) -> str:
    """In Markdown, with a column for each database."""
    counts = {
        vendor: {title: len(found) for title, found in checks.items()}
        for vendor, checks in violations.items()
    }
    examples = [
        f"{vendor}: {sentence}"
        for vendor, checks in violations.items()
        for found in checks.values()
        for sentence in found[:_EXAMPLES]
    ]
    return "\n".join([*_table("done and seen", done), *_table("violations", counts), *examples])


def _table(title: str, columns: dict[str, dict[str, int]]) -> list[str]:
    rows = [
        f"| {name} | {' | '.join(f'{column[name]:,}' for column in columns.values())} |"
        for name in next(iter(columns.values()))
    ]
    return [f"| {title} | {' | '.join(columns)} |", "|---" * (1 + len(columns)) + "|", *rows, ""]
