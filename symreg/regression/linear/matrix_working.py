"""X'X, its inverse and b, printed with enough digits that each matrix follows from those before it."""

from collections.abc import Callable
from dataclasses import dataclass

from symreg.core.blocks import Grid, Matrix
from symreg.core.errors import UndefinedError
from symreg.core.markup import maths
from symreg.core.maths import Atom, Math, ratio
from symreg.core.matrices import Rows, Vector, inverse, product
from symreg.core.numbers import common_denominator
from symreg.core.numerals import DEFAULT_DIGITS, Numeral, Style, to_digits, whole
from symreg.core.page import Page
from symreg.regression.inference import in_full

_EXTRA_DIGITS = (*range(9), 10, 12, 15, 18, 22, 26, 32, 40)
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


def rounded(matrix: Rows, style: Style, extra: int = 0) -> Printed:
    return _printed([[style.numeral(entry, extra) for entry in row] for row in matrix])


def _sums(matrix: Rows, style: Style, extra: int) -> Printed:
    decimals = _printed([[in_full(entry, style, extra) for entry in row] for row in matrix])
    return decimals if decimals.exact else _over_one_divisor(matrix) or decimals


def upright(vector: Vector) -> Rows:
    return [[entry] for entry in vector]


def _over_one_divisor(matrix: Rows) -> Printed | None:
    """1/d times whole numbers, as an inverse is left by hand."""
    if not (divisor := common_denominator((entry for row in matrix for entry in row), _SHORT_DIVISOR_BITS)):
        return None
    scaled = rounded([[entry * divisor for entry in row] for row in matrix], Style())
    return Printed((ratio(whole(1), whole(divisor)), *scaled.parts), matrix, True) if scaled.exact else None


def _agrees(found: Rows, true: Rows, style: Style, extra: int = 0) -> bool:
    """Whether each entry found from printed figures rounds to what is printed for it. None can round to 0."""
    for one, other in zip(found, true, strict=True):
        for value, wanted in zip(one, other, strict=True):
            shown = style.numeral(wanted, extra)
            digits = max(shown.digits, style.digits or DEFAULT_DIGITS) if shown.exact else shown.digits
            if wanted and to_digits(value, digits).decimal != shown.decimal:
                return False
    return True


def _fewest(enough: Callable[[int], bool]) -> int:
    return next((extra for extra in _EXTRA_DIGITS if enough(extra)), _EXTRA_DIGITS[-1])


def product_names(weighted: bool, matrix: str | Math = "X", column: str | Math = "y") -> tuple[Math, Math]:
    """X'X and X'y"""
    written = "{left} ′ W {right}" if weighted else "{left} ′ {right}"
    square, cross = (maths(written, left=maths(matrix), right=maths(right)) for right in (matrix, column))
    return square, cross


def write_matrix_solution(
    page: Page,
    xtx: Rows | None,
    xty: Vector,
    inverted: Rows,
    b: Vector,
    about: str,
    weighted: bool = False,
    letters: tuple[str | Math, ...] = ("X", "y", "b"),
    inverse_name: Math | None = None,
) -> None:
    """X'X and X'y, the inverse, and b as their product. `xtx` is None where X'X is not to be printed."""
    if not page.wants(about):
        return
    style, right, answer = page.style, upright(xty), upright(b)
    result, by_hand = rounded(answer, style), _over_one_divisor(inverted)
    square, cross = product_names(weighted, *letters[:2])
    inverse_name = inverse_name or maths("({square})^{-1}", square=square)

    def inverse_with(extra: int) -> Printed:
        decimals = rounded(inverted, style, extra)
        return decimals if decimals.exact or not by_hand else by_hand

    def gives_b(extra: int) -> bool:
        found = product(inverse_with(extra).values, _sums(right, style, extra).values)
        return _agrees(found, answer, style)

    digits = _fewest(gives_b)
    shown_inverse, shown_right = inverse_with(digits), _sums(right, style, digits)
    if xtx is not None:

        def gives_inverse(extra: int) -> bool:
            if (sums := _sums(xtx, style, extra)).exact:
                return True
            try:
                return _agrees(inverse(sums.values), inverted, style, digits)
            except UndefinedError:
                return False

        shown_square = _sums(xtx, style, _fewest(gives_inverse))
        page.add(Matrix((square, shown_square.relation, *shown_square.parts)), about)
    page.add(Matrix((cross, shown_right.relation, *shown_right.parts)), about)
    page.add(Matrix((inverse_name, shown_inverse.relation, *shown_inverse.parts)), about)
    name = maths("{b} = {inverse} {cross}", b=maths(letters[2]), inverse=inverse_name, cross=cross)
    page.add(Matrix((name, result.relation, *result.parts)), about)


def write_matrix(page: Page, name: Math, matrix: Rows, about: str, sums: bool = False) -> None:
    """name = […]. `sums` keeps exact decimals in full."""
    if page.wants(about):
        shown = _sums(matrix, page.style, 0) if sums else rounded(matrix, page.style)
        page.add(Matrix((name, shown.relation, *shown.parts)), about)
