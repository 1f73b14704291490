"""python -m benchmarks.faults [--database NAME] [--turns N] [--rounds N] [--channel] [--seed N]"""

import argparse
import signal
import sys
import tempfile
from collections.abc import Callable
from typing import Any

from benchmarks.faults import channel_checks, channel_trial, checks, report, trial

_TURNS_A_ROUND = 1000


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults")
    parser.add_argument("--database", choices=trial.SET_UPS, help="default: each in turn")
    parser.add_argument("--turns", type=int, default=10_000, help="at least; default: %(default)s")
    parser.add_argument("--rounds", type=int, help="of faults; default: one for each 1,000 turns")
    parser.add_argument("--channel", action="store_true", help="on WhatsApp, and not over REST")
    parser.add_argument("--seed", type=int, default=1, help="of the choices, not of their timing")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no server is left behind

    vendors = [options.database] if options.database else list(trial.SET_UPS)
    parts: tuple[Callable[..., Any], ...] = (
        (
            channel_trial.play,
            channel_checks.violations,
            channel_checks.figures,
            channel_checks.shortfalls,
        )
        if options.channel
        else (trial.play, checks.violations, report.figures, report.shortfalls)
    )
    play, check, figures, shortfalls = parts
    rounds = max(1, options.rounds or options.turns // _TURNS_A_ROUND)
    ledgers = {vendor: play(vendor, options.turns, options.seed, rounds) for vendor in vendors}
    violations = {vendor: check(ledger) for vendor, ledger in ledgers.items()}
    print(
        report.tables({vendor: figures(ledger) for vendor, ledger in ledgers.items()}, violations)
    )
    has_failed = any(found for each in violations.values() for found in each.values())
    for vendor, ledger in ledgers.items():
        for shortfall in shortfalls(ledger, options.turns):
            print(f"{vendor}: {shortfall}")
            has_failed = True
    if has_failed:
        with tempfile.NamedTemporaryFile("w", prefix="faults-", suffix=".log", delete=False) as log:
            log.writelines(ledger.log for ledger in ledgers.values())
        print(f"The servers' logs are in {log.name}.")
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
