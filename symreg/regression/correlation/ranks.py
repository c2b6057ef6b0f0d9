"""Mid-ranks: the smallest value has rank 1, and tied values share the mean of their places."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise

from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError


@dataclass(frozen=True)
class Ranking:
    ranks: Column
    ties: Column  # the size of each group of two or more equal values, from the smallest value up


def ranked(column: Column) -> Ranking:
    if len(column) > LONG and (ranking := _ranked_in_arrays(column)):
        return ranking
    cells = list(column)
    ranks, sizes, place = [Fraction(0)] * len(cells), [], 0
    for _, group in groupby(sorted(range(len(cells)), key=cells.__getitem__), key=cells.__getitem__):
        rows = list(group)
        for row in rows:
            ranks[row] = place + Fraction(len(rows) + 1, 2)
        sizes.append(len(rows))
        place += len(rows)
    return Ranking(Column(ranks), Column(Fraction(size) for size in sizes if size > 1))


def _ranked_in_arrays(column: Column) -> Ranking | None:
    """Sorted in floating point, then checked exactly. None if the values are too close for floats."""
    from symreg.core.long_columns import scaled_column
    from symreg.regression.correlation.groups import exact_groups

    if (found := exact_groups([column])) is None:
        return None
    firsts, groups, sizes = found
    if len(firsts) > 1 and (column.take(firsts[1:]) - column.take(firsts[:-1])).extremes()[0] <= 0:
        return None
    doubled = 2 * sizes.cumsum() - sizes + 1
    return Ranking(scaled_column(doubled[groups], 2), scaled_column(sizes[sizes > 1]))


def are_places(column: Column) -> bool:
    """As in a race, where those who tie take the best of their places: 1, 2, 2, 4."""
    values = sorted(column) if len(column) <= LONG else []
    return values[:1] == [1] and all(b in (a, place) for place, (a, b) in enumerate(pairwise(values), 2))


def places_in(first: Sequence[str], second: Sequence[str], names: tuple[str, str]) -> tuple[Column, Column]:
    """Two orderings of the same items, as each item's place in both. Rows follow the first ordering."""
    for name, ordering, other in zip(names, (first, second), (set(second), set(first)), strict=True):
        item, count = Counter(ordering).most_common(1)[0]
        if count > 1:
            raise InputError(
                f"{name} lists {item!r} {count} times. An ordering names each item once; "
                "for grades or ties, give numbers."
            )
        if (absent := next((item for item in ordering if item not in other), None)) is not None:
            raise InputError(
                f"{absent!r} is in {name} but not in the other ordering. Both need the same items."
            )
    place = {item: Fraction(index) for index, item in enumerate(second, 1)}
    return Column(map(Fraction, range(1, len(first) + 1))), Column(place[item] for item in first)
