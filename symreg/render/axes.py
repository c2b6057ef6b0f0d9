"""An axis of a plot: its range, and round numbers to mark along it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import SupportsFloat

LARGEST = 1e307
_ROOM = 44  # the characters of tick labels that fit along the bottom of a plot


@dataclass(frozen=True)
class Axis:
    name: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)


def drawable(value: float) -> bool:
    """False for a gap in a curve, and for a number so large that the length of its axis would overflow."""
    return abs(value) < LARGEST


def floats(values: Iterable[SupportsFloat]) -> list[float]:
    """Infinite for an exact number that is past the range of a float."""
    found = []
    for value in values:
        try:
            found.append(float(value))
        except OverflowError:
            found.append(math.inf)
    return found


def axis_over(name: str, values: Iterable[float], margin: float = 0.05, most_ticks: int = 7) -> Axis:
    finite = [float(value) for value in values if drawable(value)] or [0.0]
    low, high = min(finite), max(finite)
    if high - low <= max(abs(high) * 1e-14, 1e-300):
        spread = abs(high) / 2 if abs(high) > 1e-300 else 1
        low, high = low - spread, high + spread
    low, high = low - margin * (high - low), high + margin * (high - low)
    return Axis(name, low, high, round_ticks(low, high, most_ticks))


def round_ticks(low: float, high: float, most: int = 7) -> tuple[tuple[float, str], ...]:
    """Multiples of 1, 2 or 5 times a power of ten: as many as fit."""
    power = math.floor(math.log10(high - low)) - 1
    ticks: list[tuple[float, str]] = []
    for multiple in (1, 2, 5, 10, 20, 50, 100):
        step = Decimal(multiple).scaleb(power).normalize()
        counts = range(math.ceil(Decimal(repr(low)) / step), math.floor(Decimal(repr(high)) / step) + 1)
        if ticks and len(counts) < 2:
            break
        values = [count * step for count in counts]
        ticks = list(zip(map(float, values), _labels(values), strict=True))
        if len(ticks) <= most and sum(len(label) + 2 for _, label in ticks) <= _ROOM:
            break
    return tuple(ticks)


def _labels(values: list[Decimal]) -> list[str]:
    """All written out, or all with exponents if that is much shorter."""
    plain = [f"{value:f}" if value else "0" for value in values]
    powers = [f"{value.normalize():e}".replace("+", "") if value else "0" for value in values]
    shorter = max(map(len, powers), default=0) + 4 < max(map(len, plain), default=0)
    return [label.replace("-", "−") for label in (powers if shorter else plain)]
