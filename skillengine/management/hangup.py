"""granian takes SIGHUP for an order to reload, and so would outlive its terminal."""

import signal
import sys
from collections.abc import Callable


def hangup_handling() -> Callable[[], object]:
    """Call this before granian sets its handlers, and what it returns afterwards."""
    if sys.platform == "win32":
        return lambda: None
    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    return lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN if is_under_nohup else _stop)


def _stop(*_: object) -> None:
    signal.raise_signal(signal.SIGTERM)
