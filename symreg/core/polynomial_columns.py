"""A long column as a polynomial in stored integer columns.

Sums and products only rearrange coefficients, so Σ(y − b₀ − b₁x)² costs no pass over the rows
once Σx², Σxy and Σy² are known.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property, reduce
from itertools import combinations_with_replacement
from operator import attrgetter
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from mpmath import libmp

from symreg.core.columns import COMMON_BITS, LONG, TRANSFORM_BITS, Column
from symreg.core.limb_sums import rounded_sum
from symreg.core.limbs import RADIX_BITS, Array, Listed, Ones, Product, Stored, Wholes, gram
from symreg.core.numbers import Number, approximate, common_denominator, in_units, is_exact
from symreg.core.precision import current_bits
from symreg.core.progress import progress

if TYPE_CHECKING:
    from symreg.core.columns import Floats, Rows

Monomial: TypeAlias = tuple[Stored, ...]

_MOST_TERMS = 4000  # a longer product is not multiplied out
_EXACT_SQUARE_BITS = 2500  # in all the terms of a square; past this, one rounded column is quicker
_FLOAT_ERROR = 2.0**-50
_NOISE_BITS = 12
_SAMPLE = 200  # cells worked singly, to see whether a function's values are exact, and how large

_BOUND, _SERIAL = attrgetter("bound"), attrgetter("serial")


def _merged(left: Monomial, right: Monomial) -> Monomial:
    return tuple(sorted(left + right, key=_SERIAL))


def _serials(monomial: Monomial) -> tuple[int, ...]:
    return tuple(map(_SERIAL, monomial))


def _bound(monomial: Monomial) -> int:
    return math.prod(map(_BOUND, monomial))


def _totals(monomials: Iterable[Monomial], length: int) -> dict[Monomial, int]:
    """Each monomial's sum over the rows. Those not yet known come from one pass, as products of their halves."""
    wanted = dict.fromkeys(monomials)
    missing = [each for each in wanted if each and _serials(each) not in each[0].totals]
    halves = list(dict.fromkeys([(), *(half for each in missing for half in (each[::2], each[1::2]))]))
    if missing:
        sums = gram([_product(half, length) for half in halves]).tolist()
        for i, left in enumerate(halves):
            for right, total in zip(halves[i:], sums[i][i:], strict=True):
                if both := _merged(left, right):
                    both[0].totals[_serials(both)] = total
    return {each: each[0].totals[_serials(each)] if each else length for each in wanted}


def _product(monomial: Monomial, length: int) -> Wholes:
    first: Wholes = monomial[0] if monomial else Ones(length, 1)
    return reduce(Product, monomial[1:], first)


def _in_one_unit(
    values: Sequence[Number], top: Callable[[], int], most_bits: int = COMMON_BITS
) -> tuple[list[int], Fraction, bool]:
    """The values as multiples of one unit, that unit, and whether they are exact.

    If not, they are rounded to the working precision of a number below 2**top().
    """
    if denominator := common_denominator(values, most_bits):
        unit = Fraction(1, denominator)
        return [in_units(value, unit) for value in values], unit, True
    point = current_bits() - top()
    near = [approximate(value).mpf for value in values]
    return (
        [int(libmp.to_int(libmp.mpf_shift(each, point), "n")) for each in near],
        Fraction(2) ** -point,
        False,
    )


def _largest_size(values: Iterable[Number]) -> int:
    return max((approximate(value).magnitude for value in values if value), default=0)


def listed_column(
    table: Sequence[Number], codes: Array | None = None, most_bits: int = COMMON_BITS
) -> LongColumn:
    """The column whose rows are `table`, or are picked from it by `codes`."""
    wholes, unit, exact = _in_one_unit(table, lambda: _largest_size(table), most_bits)
    stored = Listed(wholes, codes)
    return LongColumn({(stored,): unit if exact else approximate(unit)}, stored.length)


def as_long(column: Column) -> LongColumn:
    return column if isinstance(column, LongColumn) else listed_column(list(column))


class LongColumn(Column):
    def __init__(self, terms: Mapping[Monomial, Number], length: int) -> None:
        self._terms = {term: factor for term, factor in terms.items() if factor and all(map(_BOUND, term))}
        self._length = length

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, row: int) -> Number:
        row = range(self._length)[row]
        products = (factor * math.prod(part.at(row) for part in term) for term, factor in self._terms.items())
        return sum(products, Fraction(0))

    def __iter__(self) -> Iterator[Number]:
        stored, unit = self._collapsed
        return (unit * whole for whole in stored.integers().tolist())

    @cached_property
    def _collapsed(self) -> tuple[Stored, Number]:
        """The cells as whole multiples of one unit."""
        if len(self._terms) == 1 and len(only := next(iter(self._terms))) == 1:
            return only[0], self._terms[only]
        # If the factors must be rounded, these lowest limbs hold only noise, which must not pass for a value.
        noise = max(map(_bound, self._terms), default=0).bit_length() // RADIX_BITS + 3
        multiples, unit, exact = _in_one_unit(
            list(self._terms.values()), lambda: self._top + _NOISE_BITS - noise * RADIX_BITS
        )
        if not exact:
            parts = [_product(term, self._length) for term in self._terms]
            return rounded_sum(parts, multiples, noise), approximate(unit * (1 << noise * RADIX_BITS))
        total = np.zeros(self._length, object)
        for term, multiple in progress(
            list(zip(self._terms, multiples, strict=True)), "Working out a column"
        ):
            total += math.prod((part.integers() for part in term), start=multiple)
        return Listed(total), unit

    @cached_property
    def _top(self) -> int:
        """No term is as large as 2 to this power."""
        sizes = (approximate(factor * _bound(term)).magnitude for term, factor in self._terms.items())
        return max(sizes, default=0)

    @cached_property
    def _plain(self) -> tuple[Monomial, int, int] | None:
        """The only term, and the top and bottom of its factor."""
        match list(self._terms.items()):
            case [(term, Fraction() as factor)]:
                return term, factor.numerator, factor.denominator
        return None

    def _single(self) -> LongColumn:
        stored, unit = self._collapsed
        return LongColumn({(stored,): unit}, self._length)

    def total(self) -> Number:
        return self._total(_totals(self._terms, self._length))

    def _total(self, totals: Mapping[Monomial, int]) -> Number:
        first, *rest = [factor * totals[term] for term, factor in self._terms.items()] or [Fraction(0)]
        return sum(rest, first)

    def _rough(self) -> tuple[Floats, float]:
        """The cells over 2**_top in floating point, and a bound on their error."""
        values, size = np.zeros(self._length), 0.0
        for term, factor in self._terms.items():
            bits = sum(part.bound.bit_length() for part in term) - self._top
            scale = float(libmp.to_float(libmp.mpf_shift(approximate(factor).mpf, bits)))
            values += math.prod((part.floats() for part in term), start=scale)
            size += abs(scale) * (len(term) + len(self._terms))
        return values, size * _FLOAT_ERROR

    def floats(self) -> Floats:
        values, error = self._rough()
        if len(self._terms) > 1 and error > 1e-11 * np.abs(values).max():
            return self._single().floats()
        with np.errstate(over="ignore"):
            return np.ldexp(values, self._top)

    def groups(self) -> Rows:
        return self._collapsed[0].groups()

    def extremes(self) -> tuple[Number, Number]:
        values, error = self._rough()
        near = np.flatnonzero(~((values > values.min() + 2 * error) & (values < values.max() - 2 * error)))
        if len(near) <= LONG:
            return self.take(near).extremes()
        stored, unit = as_long(self.take(near))._collapsed
        wholes = stored.distinct()[0]
        return Column([unit * min(wholes), unit * max(wholes)]).extremes()

    def take(self, rows: Rows) -> Column:
        if len(rows) <= LONG:
            return super().take(rows)
        chosen = np.arange(rows.start, rows.stop, rows.step) if isinstance(rows, range) else np.asarray(rows)
        parts = sorted({part for term in self._terms for part in term}, key=_SERIAL)
        taken = {part: part.take(chosen) for part in parts}
        return LongColumn(
            {tuple(taken[p] for p in term): factor for term, factor in self._terms.items()}, len(rows)
        )

    def rounded(self) -> Column:
        sizes = [_bound(term).bit_length() for term in self._terms]
        square_bits = sum(map(sum, combinations_with_replacement(sizes, 2)))
        exact = all(map(is_exact, self._terms.values())) and square_bits <= _EXACT_SQUARE_BITS
        return self if exact else (self * approximate(1))._single()

    def totals_by(self, groups: Rows) -> Column:
        stored, unit = self._collapsed
        totals = np.zeros(int(np.max(groups)) + 1, object)
        np.add.at(totals, np.asarray(groups), stored.integers())
        return LongColumn({(Listed(totals),): unit}, len(totals))

    def map(self, function: Callable[..., Number], *constants: Number) -> Column:
        stored, unit = self._collapsed
        wholes, codes = stored.distinct()
        if len(wholes) > 2 * _SAMPLE:
            from symreg.core.bulk_functions import in_bulk

            some = (min(wholes), max(wholes), *wholes[:: len(wholes) // _SAMPLE])
            sample = [function(unit * whole, *constants) for whole in some]
            if any(sample) and not common_denominator(sample, TRANSFORM_BITS):
                point = current_bits() - _largest_size(sample)
                if table := in_bulk(function, constants, wholes, unit, point):
                    return LongColumn(
                        {(Listed(table, codes),): approximate(Fraction(2) ** -point)}, len(self)
                    )
        places = {whole: place for place, whole in enumerate(dict.fromkeys(wholes))}
        results = [function(unit * whole, *constants) for whole in progress(places, "Transforming")]
        return listed_column(results, np.array([places[whole] for whole in wholes])[codes], TRANSFORM_BITS)

    def __add__(self, other: Column | Number) -> Column:
        terms = dict(self._terms)
        for term, factor in as_long(other)._terms.items() if isinstance(other, Column) else [((), other)]:
            terms[term] = terms[term] + factor if term in terms else factor
        return LongColumn(terms, self._length)

    def __mul__(self, other: Column | Number) -> LongColumn:
        if not isinstance(other, Column):
            return LongColumn({term: factor * other for term, factor in self._terms.items()}, self._length)
        left, right = self, as_long(other)
        if len(left._terms) * len(right._terms) > _MOST_TERMS:
            left, right = left._single(), right._single()
        terms: dict[Monomial, Number] = {}
        for first, a in left._terms.items():
            for second, b in right._terms.items():
                term = _merged(first, second)
                terms[term] = terms[term] + a * b if term in terms else a * b
        return LongColumn(terms, self._length)


def long_dots(pairs: Sequence[tuple[LongColumn, LongColumn]]) -> list[Number]:
    """Σu·v for each pair, from one pass over the rows."""
    if not all(column._plain for pair in pairs for column in pair):
        products = [left * right for left, right in pairs]
        totals = _totals((term for column in products for term in column._terms), len(products[0]))
        return [column._total(totals) for column in products]
    # Columns as they were read need no multiplying out, which counts when there are hundreds of pairs.
    plain = [(a, b) for left, right in pairs if (a := left._plain) and (b := right._plain)]
    terms = [_merged(a[0], b[0]) for a, b in plain]
    totals = _totals(terms, len(pairs[0][0]))
    return [
        Fraction(totals[term] * a[1] * b[1], a[2] * b[2]) for term, (a, b) in zip(terms, plain, strict=True)
    ]
