"""Clocks, and the tables that the results are printed in."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from symreg.core.errors import InputError

T = TypeVar("T")

SYMREG = (sys.executable, "-m", "symreg")

# A child inherits its parent's peak memory, so each one is started and measured from a small process.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:])
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(time.perf_counter() - start, peak, file=sys.stderr)
sys.exit(status)
"""


@dataclass(frozen=True)
class Timed(Generic[T]):
    seconds: float
    result: T
    peak: int = 0  # bytes


def call(work: Callable[[], T]) -> Timed[T]:
    start = time.perf_counter()
    result = work()
    return Timed(time.perf_counter() - start, result)


def process(*words: str) -> Timed[str]:
    done = subprocess.run([sys.executable, "-c", _LAUNCHER, *words], capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1) or "Traceback" in done.stderr:
        raise InputError(f"{' '.join(words)[:200]} failed: {done.stderr.strip()}")
    seconds, peak = done.stderr.split()[-2:]
    return Timed(float(seconds), done.stdout, int(peak))


def best_of(rounds: int, *contenders: Callable[[], Timed[T]]) -> list[Timed[T]]:
    """Each one's fastest run. They take turns, so that a busy spell slows them all."""
    runs = [[run() for run in contenders] for _ in range(rounds)]
    return [min(own, key=lambda timed: timed.seconds) for own in zip(*runs, strict=True)]


def duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{float(f'{seconds * 1000:.3g}'):g} ms"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, each row as soon as it is measured."""
    for group in ([header, ["---"] * len(header)], rows):
        for row in group:
            print(f"| {' | '.join(row)} |", flush=True)
    print()
