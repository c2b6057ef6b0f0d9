"""The total probability of all samples no likelier than the one observed, summed in integers.

A sample's weight is the product of the weights of its two halves. Each half is listed on its own, with
equal weights merged, and the halves are then matched by a search, so the samples are never all listed.
"""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate
from typing import TypeAlias

from symreg.chisquare.exact.one_count import log2_choose
from symreg.core.numbers import Number, approximate, as_fraction
from symreg.core.precision import current_bits

# Work is counted in steps and not in seconds, so that every machine gives the same answer.
MOST_STEPS = 3_000_000
_BITS_PER_STEP = 2000
_MOST_BITS = 100_000

Weights: TypeAlias = Mapping[int, int]  # how many ways there are to get each weight
Totals: TypeAlias = tuple[int, ...]


class TooMuchWorkError(Exception):
    pass


class _Budget:
    def __init__(self, bits: float) -> None:
        if bits > _MOST_BITS:
            raise TooMuchWorkError
        self._left = MOST_STEPS / (1 + bits / _BITS_PER_STEP) ** 2  # as long multiplication grows

    def spend(self, steps: int) -> None:
        self._left -= steps
        if self._left < 0:
            raise TooMuchWorkError

    def foresee(self, steps: Iterable[int]) -> None:
        """Gives up now, if work that is sure to come would use up what is left."""
        if any(total > self._left for total in accumulate(steps)):
            raise TooMuchWorkError


def _count_fillings(room: Totals, size: int) -> int:
    """The ways to fill a row of this size, by inclusion and exclusion of the columns that overflow."""
    signs = {size: 1}
    for space in room:
        for left, sign in list(signs.items()):
            if left > space:
                signs[left - space - 1] = signs.get(left - space - 1, 0) - sign
    return sum(sign * math.comb(left + len(room) - 1, left) for left, sign in signs.items())


def _extend(into: dict[int, int], weights: Weights, factor: int) -> None:
    """Adds each weight, multiplied by `factor`."""
    held = into.get
    for weight, ways in weights.items():
        weight *= factor
        into[weight] = held(weight, 0) + ways


def _total_up_to(limit: int, firsts: Weights, seconds: Weights) -> int:
    """The sum of every product of a first and a second that is at most `limit`."""
    ordered = sorted(seconds)
    totals = [0, *accumulate(weight * seconds[weight] for weight in ordered)]
    return sum(
        weight * ways * totals[bisect_right(ordered, limit // weight)] for weight, ways in firsts.items()
    )


def _arrangements(counts: Sequence[int]) -> int:
    """n!/(x₁! x₂! …)"""
    return math.prod(map(math.comb, accumulate(counts), counts))


def _arrangement_bits(counts: Sequence[int]) -> float:
    return sum(map(log2_choose, accumulate(counts), counts))


def _oriented(table: Sequence[Sequence[int]]) -> Sequence[Sequence[int]]:
    """Rows are filled one at a time, and short rows merge best. But a rare row is quickest filled whole."""
    wide, tall = sorted((table, list(zip(*table, strict=True))), key=len)

    def log2_tables(rows: Sequence[Sequence[int]]) -> float:
        return sum(log2_choose(size + len(rows[0]) - 1, size) for size in sorted(map(sum, rows))[:-1])

    rare = log2_tables(wide) < min(log2_tables(tall), math.log2(MOST_STEPS))
    return wide if rare else tall


def fisher_p(table: Sequence[Sequence[int]]) -> Fraction:
    """Over the tables with these margins. A table's weight is the product of its columns' arrangements."""
    table = _oriented(table)
    sizes = sorted(map(sum, table))
    columns = list(zip(*table, strict=True))
    budget = _Budget(_arrangement_bits(sizes))
    choose = cache(math.comb)

    def fillings(room: Totals, size: int) -> list[tuple[Totals, int]]:
        """Each way to fill a row of this size: the room that it leaves in the columns, and its weight."""
        partial: list[tuple[Totals, int, int]] = [((), size, 1)]
        later = sum(room)
        for space in room[:-1]:
            later -= space
            spans = [range(max(0, left - later), min(space, left) + 1) for _, left, _ in partial]
            budget.spend(sum(map(len, spans)))
            partial = [
                ((*rest, space - count), left - count, weight * choose(space, count))
                for (rest, left, weight), span in zip(partial, spans, strict=True)
                for count in span
            ]
        budget.spend(len(partial))
        last = room[-1]
        return [
            (tuple(sorted((*rest, last - left))), weight * choose(last, left))
            for rest, left, weight in partial
        ]

    def extend(into: dict[int, int], weights: Weights, factor: int) -> None:
        budget.spend(len(weights))
        _extend(into, weights, factor)

    @cache
    def completions(room: Totals, row: int) -> Weights:
        if row == len(sizes) - 2:  # the last row takes whatever is left
            return Counter(weight for _, weight in fillings(room, sizes[row]))
        found: dict[int, int] = {}
        for rest, factor in fillings(room, sizes[row]):
            extend(found, completions(rest, row + 1), factor)
        return found

    middle = max((len(sizes) - 1) // 2 + (len(sizes) == 4), len(sizes) - 100)
    starts: Mapping[Totals, Weights] = {tuple(sorted(map(sum, columns))): {1: 1}}
    for size in sizes[:middle]:
        budget.foresee(_count_fillings(room, size) * (2 + len(weights)) for room, weights in starts.items())
        grown: defaultdict[Totals, dict[int, int]] = defaultdict(dict)
        for room, weights in starts.items():
            for rest, factor in fillings(room, size):
                extend(grown[rest], weights, factor)
        starts = grown
    budget.foresee(2 * _count_fillings(room, sizes[middle]) for room in starts)
    limit = math.prod(map(_arrangements, columns))
    total = sum(_total_up_to(limit, weights, completions(room, middle)) for room, weights in starts.items())
    return Fraction(total, _arrangements(sizes))


def multinomial_p(counts: Sequence[int], shares: Sequence[Number]) -> Number:
    """Over the samples of this size. Shares that are not rational tie when they agree to half their digits."""
    n, rational = sum(counts), all(isinstance(share, Fraction) for share in shares)
    parts = _whole_parts([as_fraction(share) for share in shares])
    budget = _Budget(n * math.log2(sum(parts)))

    found: dict[Totals, Mapping[int, Weights]] = {(): {0: {1: 1}}}

    def by_size(half: Totals) -> Mapping[int, Weights]:
        """With equal shares, the second half finds its work already done."""
        for length in range(len(half)):
            if (longer := half[: length + 1]) not in found:
                found[longer] = with_class(found[half[:length]], half[length])
        return found[half]

    def with_class(others: Mapping[int, Weights], part: int) -> Mapping[int, Weights]:
        budget.spend(sum((n - size + 1) * len(weights) for size, weights in others.items()))
        grown: defaultdict[int, dict[int, int]] = defaultdict(dict)
        for size, weights in others.items():
            factor = 1
            for count in range(n - size + 1):
                _extend(grown[size + count], weights, factor)
                factor = factor * part * (size + count + 1) // (count + 1)
        return grown

    limit = _arrangements(counts) * math.prod(map(pow, parts, counts))
    if not rational:
        limit += limit >> (current_bits() // 2)
    ordered, middle = tuple(sorted(parts)), len(parts) // 2
    firsts, seconds = by_size(ordered[:middle]), by_size(ordered[middle:])
    total = 0
    for size, weights in firsts.items():
        ways = math.comb(n, size)
        total += ways * _total_up_to(limit // ways, weights, seconds[n - size])
    p = Fraction(total, sum(parts) ** n)
    return p if rational else approximate(p)


def _whole_parts(shares: Sequence[Fraction]) -> list[int]:
    common = math.lcm(*(share.denominator for share in shares))
    return [share.numerator * (common // share.denominator) for share in shares]
