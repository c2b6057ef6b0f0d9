"""The binomial and hypergeometric distributions, whose tails are the exact tests of a single count."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cached_property

from symreg.core.elementary import exp, ln
from symreg.core.numbers import Number, approximate, as_fraction
from symreg.core.precision import current_bits, working_bits

MOST_VARIANCE = 10**9  # a tail is summed over some twenty standard deviations
_MOST_EXACT_BITS = 50_000
_MOST_EXACT_WORK = 2 * 10**8  # outcomes × bits
_GUARD_BITS = 96


def log2_choose(total: int, chosen: int) -> float:
    """An upper bound, for judging how long the integers will be."""
    fewer = min(chosen, total - chosen)
    return min(total, fewer * math.log2(math.e * total / fewer)) if fewer else 0


def log_factorials(counts: Iterable[int]) -> Number:
    """ln(x₁! x₂! …)"""
    terms = (approximate(count + 1).through("loggamma") * times for count, times in Counter(counts).items())
    return sum(terms, Fraction(0))


def _log_choose(total: int, chosen: int) -> Number:
    return log_factorials([total]) - log_factorials([chosen, total - chosen])


class Count(ABC):
    """Probabilities are ratios of integers, or are worked to full precision where those would be too long."""

    low: int
    high: int
    mode: int
    variance: float
    bits: float

    @abstractmethod
    def weight(self, outcome: int) -> tuple[int, int]:
        """The probability's numerator, over a denominator that all outcomes share."""

    @abstractmethod
    def log_probability(self, outcome: int) -> Number: ...

    @abstractmethod
    def ratio(self, outcome: int) -> tuple[int, int]:
        """P(outcome + 1)/P(outcome)"""

    @cached_property
    def in_integers(self) -> bool:
        return self.bits <= _MOST_EXACT_BITS and (self.high - self.low + 1) * self.bits <= _MOST_EXACT_WORK

    def probability(self, outcome: int) -> Number:
        if self.in_integers:
            return Fraction(*self.weight(outcome))
        with working_bits(current_bits() + _GUARD_BITS):
            precise = exp(self.log_probability(outcome))
        return precise * approximate(1)  # back to the working precision

    def at_most(self, outcome: int) -> Number:
        return self._tail(outcome, -1) if outcome <= self.mode else 1 - self._tail(outcome + 1, 1)

    def at_least(self, outcome: int) -> Number:
        return self._tail(outcome, 1) if outcome > self.mode else 1 - self._tail(outcome - 1, -1)

    def _tail(self, start: int, step: int) -> Number:
        """The probability from `start` outwards, away from the mode."""
        if not self.low <= start <= self.high:
            return Fraction(0)
        first = self.weight(start)[0] if self.in_integers else 1 << (current_bits() + _GUARD_BITS)
        total, term, outcome = 0, first, start
        while term:
            total += term
            top, bottom = self.ratio(outcome) if step > 0 else self.ratio(outcome - 1)[::-1]
            term, outcome = term * top // bottom, outcome + step
        return self.probability(start) * Fraction(total, first)

    def no_likelier(self, observed: int) -> tuple[int, int]:
        """The outcomes no likelier than this one are those up to the first number and from the second."""
        rising, falling = range(self.low, self.mode + 1), range(self.mode + 1, self.high + 1)
        with working_bits(current_bits() + _GUARD_BITS):
            limit = self._likelihood(observed)
            left = bisect_left(rising, True, key=lambda outcome: self._likelihood(outcome) > limit)
            right = bisect_left(falling, True, key=lambda outcome: self._likelihood(outcome) <= limit)
        return rising.start + left - 1, falling.start + right

    def _likelihood(self, outcome: int) -> Number:
        """Rises with the probability. Logarithms that differ only by rounding noise compare as equal."""
        return Fraction(self.weight(outcome)[0]) if self.in_integers else self.log_probability(outcome)


class Binomial(Count):
    def __init__(self, trials: int, chance: Number) -> None:
        self.trials, self.chance = trials, as_fraction(chance)
        self.low, self.high, self.mode = 0, trials, math.floor((trials + 1) * self.chance)
        self.variance = float(trials * self.chance * (1 - self.chance))
        self.bits = trials * math.log2(self.chance.denominator) if isinstance(chance, Fraction) else math.inf
        self._for, self._against = self.chance.numerator, self.chance.denominator - self.chance.numerator

    def weight(self, outcome: int) -> tuple[int, int]:
        ways = math.comb(self.trials, outcome) * self._for**outcome * self._against ** (self.trials - outcome)
        return ways, self.chance.denominator**self.trials

    def log_probability(self, outcome: int) -> Number:
        failures = self.trials - outcome
        return _log_choose(self.trials, outcome) + ln(self.chance) * outcome + ln(1 - self.chance) * failures

    def ratio(self, outcome: int) -> tuple[int, int]:
        return (self.trials - outcome) * self._for, (outcome + 1) * self._against


class Hypergeometric(Count):
    """The first cell of a 2×2 table, given its first row total, its first column total and n."""

    def __init__(self, row: int, column: int, n: int) -> None:
        # The two totals can change places, and the more lopsided one gives the shorter integers.
        self._drawn, self._marked = sorted((row, column), key=lambda total: min(total, n - total))
        self._n = n
        self.low, self.high = max(0, row + column - n), min(row, column)
        self.mode = (row + 1) * (column + 1) // (n + 2)
        self.variance = row * column * (n - row) * (n - column) / n**3
        self.bits = log2_choose(n, self._drawn)

    def _choices(self, outcome: int) -> list[tuple[int, int]]:
        return [
            (self._marked, outcome),
            (self._n - self._marked, self._drawn - outcome),
            (self._n, self._drawn),
        ]

    def weight(self, outcome: int) -> tuple[int, int]:
        first, second, every = (math.comb(*choice) for choice in self._choices(outcome))
        return first * second, every

    def log_probability(self, outcome: int) -> Number:
        first, second, every = (_log_choose(*choice) for choice in self._choices(outcome))
        return first + second - every

    def ratio(self, outcome: int) -> tuple[int, int]:
        opposite = self._n - self._marked - self._drawn + outcome
        return (self._marked - outcome) * (self._drawn - outcome), (outcome + 1) * (opposite + 1)
