"""Measurements that several benchmarks take."""

from collections.abc import Callable, Sequence
from statistics import median
from time import perf_counter
from unittest.mock import patch

from skills.semantic.encoders.onnx_encoder import OnnxEncoder

Trial = Callable[[], float]  # does the work once, and gives the time that it took

_ROW = "{:<26}{:>12}{:>12}{:>8}"


def print_heading(unit: str, small: str, large: str) -> None:
    print(_ROW.format(f"median {unit}", small, large, "ratio"))


def compare(
    name: str, trials: Sequence[Trial], rounds: int, warm_up: int = 0, seconds: float = 0
) -> None:
    """Prints the median times of a small and a large trial, after at least `rounds` and `seconds`.

    The two take turns, so that a busy machine slows both.
    """
    laps: list[list[float]] = []
    end = perf_counter() + seconds
    while len(laps) < warm_up + rounds or perf_counter() < end:
        laps.append([trial() for trial in trials])
    small, large = (median(times) for times in zip(*laps[warm_up:], strict=True))
    print(_ROW.format(name, f"{small:.2f}", f"{large:.2f}", f"{large / small:.2f}"), flush=True)


def texts_encoded(work: Callable[[], object]) -> int:
    with patch.object(OnnxEncoder, "encode", autospec=True, side_effect=OnnxEncoder.encode) as spy:
        work()
    return int(spy.call_count)
