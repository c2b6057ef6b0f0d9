"""The exact distribution of Spearman's coefficient, over all n! ways of pairing two sets of ranks."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise

from symreg.core.progress import progress
from symreg.core.significance import Tail


@lru_cache(maxsize=16)  # every pair of several judges has the same distribution, unless there are ties
def product_counts(first: tuple[int, ...], second: tuple[int, ...]) -> Mapping[int, int]:
    """How many of the n! pairings give each value of Σab.

    The b's are dealt to the a's from the largest a down. Summing by parts, Σab grows at each stage by the gap
    to the next a times the total of the b's dealt so far, so only the set of those matters, not their order.
    Each set holds its counts as the digits of one large integer, which makes adding two distributions one sum.
    """
    a, b = sorted(first, reverse=True), sorted(second)
    if _sets(a) < _sets(b):
        a, b = b[::-1], a[::-1]
    n, width = len(a), math.factorial(len(a)).bit_length()
    gaps = [high - low for high, low in pairwise(a)]
    gap_unit, b_unit = math.gcd(*gaps) or 1, math.gcd(*(value - b[0] for value in b)) or 1
    weights = [(value - b[0]) // b_unit for value in b]
    # A set is n bits, with its total weight above them. Equal b's are dealt in order, as if they were one.
    everything, leaders = (1 << n) - 1, sum(1 << j for j in range(n) if not j or b[j] != b[j - 1])
    dealing = {1 << j: (1 << j) + (weight << n) for j, weight in enumerate(weights)}
    layer = {0: 1}
    for gap, lightest in zip(progress([*gaps, 0], "Counting"), accumulate(weights), strict=True):
        following: dict[int, int] = {}
        for dealt, counts in layer.items():
            free = (dealt << 1 | leaders) & ~dealt & everything
            while free:
                free ^= (bit := free & -free)
                key = dealt + dealing[bit]
                following[key] = following[key] + counts if key in following else counts
        stride = gap // gap_unit * width
        layer = {dealt: counts << ((dealt >> n) - lightest) * stride for dealt, counts in following.items()}
    (packed,) = layer.values()
    least = sum(high * low for high, low in zip(a, b, strict=True))
    alike = math.prod(map(math.factorial, Counter(b).values()))
    digits = (packed >> shift & (1 << width) - 1 for shift in range(0, packed.bit_length(), width))
    return {least + place * gap_unit * b_unit: count * alike for place, count in enumerate(digits) if count}


def _sets(values: Sequence[int]) -> int:
    return math.prod(size + 1 for size in Counter(values).values())


class Distribution:
    """Of Sxy, the sum of products of the ranks about their means, to which the coefficient is proportional."""

    def __init__(self, rank_x: Sequence[Fraction], rank_y: Sequence[Fraction], tail: Tail) -> None:
        x, y = ([int(2 * rank) - len(ranks) - 1 for rank in ranks] for ranks in (rank_x, rank_y))
        self._tail = tail
        self._counts: Counter[Fraction | int] = Counter()  # by four times the distance towards H₁
        for total, count in product_counts(tuple(sorted(x)), tuple(sorted(y))).items():
            self._counts[self._distance(total)] += count
        self._observed = sum(a * b for a, b in zip(x, y, strict=True))

    def _distance(self, total: Fraction | int) -> Fraction | int:
        return -total if self._tail == "lower" or (self._tail == "two" and total < 0) else total

    def as_extreme(self, sxy: Fraction | None = None) -> int:
        """How many pairings are at least as extreme as `sxy`, or else as the ranks in the order given."""
        observed = self._distance(self._observed if sxy is None else 4 * sxy)
        return sum(count for distance, count in self._counts.items() if distance >= observed)

    def critical(self, alpha: Fraction) -> Fraction | None:
        """The least extreme Sxy whose p-value is at most `alpha`, if any is."""
        allowed, found = alpha * self._counts.total(), None
        for distance in sorted(self._counts, reverse=True):
            if (allowed := allowed - self._counts[distance]) < 0:
                break
            found = Fraction(self._distance(distance), 4)
        return found
