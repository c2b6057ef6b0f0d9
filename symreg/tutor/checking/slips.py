"""Slips of the pen, which can befall any figure. Each is made into a variant for the problem in hand."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from symreg.core.columns import Column
from symreg.core.expressions import Call, Constant, Expression, formula
from symreg.core.mistakes import Alternative
from symreg.core.numbers import as_fraction
from symreg.reading.claims import Figure
from symreg.tutor.checking.calculator import Calculator
from symreg.tutor.checking.habits import Rounding
from symreg.tutor.checking.methods import Methods, Variant

SIGN = Alternative("slip", "sign-lost", "A sign has been lost or changed.")
POINT = Alternative("slip", "decimal-point", "The decimal point is in the wrong place.")
DIGITS = Alternative("slip", "digits-swapped", "Two digits have changed places.")
ROW = Alternative("slip", "row-left-out", "One row may have been left out of a total.")

_SHIFTS = [Fraction(10) ** power for power in (1, -1, 2, -2, 3, -3)]
_MOST_ROWS = 30
_IN_FULL = Rounding(6)


def _transposed(value: Fraction, places: int) -> Iterator[Fraction]:
    """`value`, which has this many places, with each pair of neighbouring digits exchanged."""
    digits = str(int(abs(value) * 10**places)).zfill(places)
    for at in range(len(digits) - 1):
        if digits[at] != digits[at + 1]:
            swapped = digits[:at] + digits[at + 1] + digits[at] + digits[at + 2 :]
            yield Fraction(int(swapped), 10**places) * (1 if value > 0 else -1)


def in_figure(figure: Figure, meant: Sequence[Fraction]) -> list[Alternative]:
    """The slips that would turn one of the values `meant` into this figure."""
    found = []
    if figure.value and any(figure.fits(-value) for value in meant):
        found.append(SIGN)
    shifted = (value * shift for value in meant for shift in _SHIFTS)
    if any(figure.fits(value) and (figure.digits > 1 or value == figure.value) for value in shifted if value):
        found.append(POINT)
    if figure.places is not None and 0 <= figure.places < 20 and figure.digits < 30:
        undone = list(_transposed(figure.value, figure.places))
        if any(abs(each - value) * 2 <= figure.unit for each in undone for value in meant):
            found.append(DIGITS)
    return found


def rows_left_out(methods: Methods, key: str) -> Iterator[Variant]:
    """Each total that `key` may be, less one of its rows."""
    for method in methods.of(key):
        is_total = isinstance(method.tree, Call) and method.tree.function == "sum"
        column = methods.exact(method.inputs[0]) if is_total else None
        if isinstance(column, Column) and 2 < len(column) <= _MOST_ROWS:
            for cell in dict.fromkeys(_IN_FULL.apply(as_fraction(cell)) for cell in column if cell):
                yield from _variant(methods, ROW, key, formula("total - row", total=key, row=Constant(cell)))


def earlier(calculator: Calculator, keys: Sequence[str], places: int, in_digits: bool) -> Iterator[Variant]:
    """The slips that could befall these unwritten steps. Swapped digits are so many that they need a long figure."""
    methods = calculator.methods
    for key in keys:
        yield from rows_left_out(methods, key)
    for key in keys:
        value = calculator.exact(key) if methods.role(key) == "step" and methods.of(key) else None
        if isinstance(value, Fraction) and value:
            variants = _in_step(methods, key, value, places)
            yield from (each for each in variants if in_digits or each.alternative is not DIGITS)


def _in_step(methods: Methods, key: str, value: Fraction, places: int) -> Iterator[Variant]:
    """The slips that could befall `value`, the right figure for `key`, on its way into a later step."""
    yield from _variant(methods, SIGN, key, formula("-it", it=key))
    for shifted in ("10*it", "it/10"):
        yield from _variant(methods, POINT, key, formula(shifted, it=key))
    written = Rounding(places).apply(value)
    shown = next(count for count in range(places + 1) if (written * 10**count).denominator == 1)
    for swapped in _transposed(written, shown) if abs(written) < 10**9 else ():
        yield from _variant(methods, DIGITS, key, Constant(swapped))


def _variant(methods: Methods, slip: Alternative, key: str, tree: Expression) -> Iterator[Variant]:
    if variant := methods.variant(slip, {key: (tree,)}):
        yield variant
