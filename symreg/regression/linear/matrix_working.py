"""X'X, its inverse and b, printed with enough digits that each matrix follows from those before it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from symreg.core.blocks import Grid, Matrix
from symreg.core.errors import UndefinedError
from symreg.core.markup import maths
from symreg.core.maths import Atom, Math, ratio
from symreg.core.matrices import Rows, Vector, inverse, product
from symreg.core.numbers import Number, common_denominator
from symreg.core.numerals import Numeral, Style, to_digits, whole
from symreg.core.page import Page

_EXTRA_DIGITS = (*range(9), 10, 12, 15, 18, 22, 26, 32, 40)
_LONGEST_ENTRY = 15  # digits of an exact entry that is printed in full
_SHORT_DIVISOR_BITS = 20


@dataclass(frozen=True)
class Printed:
    """A matrix as it stands on the page, and the values that a reader would take from it."""

    parts: tuple[Math | Grid, ...]
    values: Rows
    exact: bool

    @property
    def relation(self) -> Math:
        return Atom("=" if self.exact else "≈", "relation")


def _printed(numerals: list[list[Numeral]]) -> Printed:
    return Printed(
        (Grid(tuple(tuple(each.math for each in row) for row in numerals)),),
        [[each.value for each in row] for row in numerals],
        all(each.exact for row in numerals for each in row),
    )


def in_full(value: Number, style: Style, extra: int = 0) -> Numeral:
    """A sum of data, which is not rounded if it is a decimal of reasonable length."""
    numeral = to_digits(value, _LONGEST_ENTRY)
    return numeral if numeral.exact else style.numeral(value, extra)


def rounded(matrix: Rows, style: Style, extra: int = 0) -> Printed:
    return _printed([[style.numeral(entry, extra) for entry in row] for row in matrix])


def _sums(matrix: Rows, style: Style, extra: int) -> Printed:
    return _printed([[in_full(entry, style, extra) for entry in row] for row in matrix])


def upright(vector: Vector) -> Rows:
    return [[entry] for entry in vector]


def _over_one_divisor(matrix: Rows) -> Printed | None:
    """1/d times whole numbers, as an inverse is left by hand."""
    divisor = common_denominator((entry for row in matrix for entry in row), _SHORT_DIVISOR_BITS)
    if (
        not divisor
        or (scaled := rounded([[e * divisor for e in row] for row in matrix], Style())).exact is False
    ):
        return None
    return Printed((ratio(whole(1), whole(divisor)), *scaled.parts), matrix, True)


def _agrees(found: Rows, true: Rows, shown: Printed, style: Style, extra: int) -> bool:
    """Whether each entry found from printed figures rounds to the entry that is printed for it."""

    def agrees(value: Number, exact: Number) -> bool:
        numeral = style.numeral(exact, extra)
        digits = max(numeral.digits, style.digits or 4) if numeral.exact else numeral.digits
        return (
            value == exact
            if shown.exact and not numeral.exact
            else to_digits(value, digits).decimal == numeral.decimal
        )

    return all(
        agrees(a, b) for one, other in zip(found, true, strict=True) for a, b in zip(one, other, strict=True)
    )


def _fewest(extra: int, works: Callable[[int], bool]) -> int | None:
    return next((more for more in _EXTRA_DIGITS if more >= extra and works(more)), None)


def write_matrix_solution(
    page: Page, xtx: Rows | None, xty: Vector, inverted: Rows, b: Vector, about: str, weighted: bool = False
) -> None:
    """X'X and X'y, the inverse, and b as their product. `xtx` is None where a question gives only the inverse."""
    if not page.wants(about):
        return
    style, right, answer = page.style, upright(xty), upright(b)
    result, by_hand = rounded(answer, style), _over_one_divisor(inverted)
    middle = "W" if weighted else ""
    square, cross = maths(f"X ′ {middle} X"), maths(f"X ′ {middle} y")
    inverse_name = maths("({square})^{-1}", square=square)

    def inverse_with(extra: int) -> Printed:
        decimals = rounded(inverted, style, extra)
        return decimals if decimals.exact or not by_hand else by_hand

    def gives_b(extra: int) -> bool:
        found = product(inverse_with(extra).values, _sums(right, style, extra).values)
        return _agrees(found, answer, result, style, 0)

    digits = _fewest(0, gives_b)
    shown_inverse, shown_right = inverse_with(digits or 0), _sums(right, style, digits or 0)
    if xtx is not None:

        def gives_inverse(extra: int) -> bool:
            if (sums := _sums(xtx, style, extra)).exact:
                return True
            try:
                return _agrees(inverse(sums.values), inverted, shown_inverse, style, digits or 0)
            except UndefinedError:
                return False

        shown_square = _sums(xtx, style, _fewest(0, gives_inverse) or 0)
        page.add(Matrix((square, shown_square.relation, *shown_square.parts)), about)
    page.add(Matrix((cross, shown_right.relation, *shown_right.parts)), about)
    page.add(Matrix((inverse_name, shown_inverse.relation, *shown_inverse.parts)), about)
    name = maths("b = {inverse} {cross}", inverse=inverse_name, cross=cross)
    page.add(Matrix((name, result.relation, *result.parts)), about)


def write_matrix(page: Page, name: Math, matrix: Rows, about: str, sums: bool = False) -> None:
    """name = […]. `sums` keeps exact decimals in full."""
    if page.wants(about):
        shown = _sums(matrix, page.style, 3) if sums else rounded(matrix, page.style)
        if not shown.exact and any(isinstance(entry, Fraction) for row in matrix for entry in row):
            shown = _over_one_divisor(matrix) or shown
        page.add(Matrix((name, shown.relation, *shown.parts)), about)
