"""A seeded stand-in for an exact test that would be too much work.

numpy's `RandomState` gives the same stream in every release, which its newer generators do not promise.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from symreg.core.numbers import Number, approximate
from symreg.core.progress import progress

SEED = 1
_LABEL = "Simulating"
_FEWEST_SAMPLES, _MOST_SAMPLES = 2_000, 100_000
_MOST_DRAWS = 10**7
_TABLED = 10**5
_MANY_CELLS = 100
_SUBJECTS_PER_CELL = 10  # with fewer, shuffling a large table's subjects is quicker than drawing each cell

Counts: TypeAlias = NDArray[np.int64]


def _samples_for(cells: int) -> int:
    return max(_FEWEST_SAMPLES, min(_MOST_SAMPLES, _MOST_DRAWS // cells // 1000 * 1000))


def _share_no_likelier(log_ratios: NDArray[np.float64], n: int) -> Number:
    """The sample observed is counted too, so p is never 0."""
    tie = 1e-9 + 1e-14 * math.lgamma(n + 1)
    return approximate(Fraction(int(np.count_nonzero(log_ratios <= tie)) + 1, len(log_ratios) + 1))


def _log_factorials_to(most: int) -> NDArray[np.float64]:
    return np.array([math.lgamma(count + 1) for count in range(most + 1)])


def _estimate(
    observed: Sequence[int], drawn: Iterable[Counts], log_shares: Sequence[float], samples: int
) -> Number:
    """`drawn` gives one cell at a time, for all the samples at once."""
    n = sum(observed)
    table = _log_factorials_to(min(n, _TABLED))

    def log_factorials(counts: Counts) -> NDArray[np.float64]:
        if counts.max() <= _TABLED:
            return table[counts]
        distinct, places = np.unique(counts, return_inverse=True)
        return np.array([math.lgamma(count + 1) for count in distinct.tolist()])[places]

    log_ratio = np.zeros(samples)
    for seen, counts, log_share in zip(progress(observed, _LABEL), drawn, log_shares, strict=True):
        log_ratio += (counts - seen) * log_share - (log_factorials(counts) - math.lgamma(seen + 1))
    return _share_no_likelier(log_ratio, n)


def _by_shuffling(table: Counts, samples: int) -> Number:
    """Each subject keeps its row, and the columns are dealt out afresh."""
    height, width = table.shape
    rows = np.repeat(np.arange(height) * width, table.sum(axis=1))
    columns = np.repeat(np.arange(width), table.sum(axis=0))
    log_factorials, random = _log_factorials_to(len(rows)), np.random.RandomState(SEED)
    log_ratios = np.full(samples, log_factorials[table].sum())
    for sample in progress(range(samples), _LABEL):
        random.shuffle(columns)
        log_ratios[sample] -= log_factorials[np.bincount(rows + columns)].sum()
    return _share_no_likelier(log_ratios, len(rows))


def simulate_fisher(table: Sequence[Sequence[int]]) -> tuple[Number, int]:
    """The p-value, and the number of samples drawn."""
    observed = [count for row in table for count in row]
    samples, random = _samples_for(len(observed)), np.random.RandomState(SEED)
    if len(observed) > _MANY_CELLS and sum(observed) < _SUBJECTS_PER_CELL * len(observed):
        return _by_shuffling(np.array(table), samples), samples

    def cells() -> Iterator[Counts]:
        room = [np.full(samples, sum(column), np.int64) for column in zip(*table, strict=True)]
        for row in table:
            left, later = np.full(samples, sum(row), np.int64), np.sum(room, axis=0)
            for space in room:
                later = later - space
                counts = np.maximum(left - later, 0)
                live = counts < np.minimum(left, space)  # elsewhere the margins leave no choice
                counts[live] = random.hypergeometric(space[live], later[live], left[live])
                left -= counts
                space -= counts
                yield counts

    return _estimate(observed, cells(), [0.0] * len(observed), samples), samples


def simulate_multinomial(
    observed: Sequence[int], shares: Sequence[float], log_shares: Sequence[float]
) -> tuple[Number, int]:
    samples, random = _samples_for(len(observed)), np.random.RandomState(SEED)

    def classes() -> Iterator[Counts]:
        left = np.full(samples, sum(observed), np.int64)
        for share, rest in zip(shares, np.cumsum(shares[::-1])[::-1], strict=True):
            counts = np.asarray(random.binomial(left, share / rest if rest else 1.0), np.int64)
            left -= counts
            yield counts

    return _estimate(observed, classes(), log_shares, samples), samples
