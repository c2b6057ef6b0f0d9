"""X'X and X'y, or the inverse of X'X, as givens."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import combinations_with_replacement

from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Constant, Expression, Name, added, formula
from symreg.core.matrices import Rows, applied, determinant, inverse, submatrix, transposed
from symreg.core.numbers import is_whole
from symreg.core.page import ALWAYS
from symreg.core.sheets import Domain, Quantity, Sheet, define
from symreg.regression import formulas
from symreg.regression.linear.matrix_working import write_matrix_solution
from symreg.tutor.solving.givens import rounded_decimal
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.questions import Source
from symreg.tutor.solving.routes import Stated
from symreg.tutor.solving.systems import Rank, Relation

MOST_COLUMNS = 12


def read_matrices(
    square: Sequence[Sequence[Fraction]], xty: Sequence[Fraction], inverted: bool, intercept: bool = True
) -> Source:
    """`square` is X'X, or with `inverted` its inverse."""
    _check(square, xty, "--inverse" if inverted else "--xtx")
    entries = square if inverted else inverse(square)
    intercept &= inverted or (is_whole(square[0][0]) and square[0][0] >= len(square) > 1)
    indices = [place + (not intercept) for place in range(len(square))]
    line = intercept and len(square) == 2
    totals = ["sum_y", "sum_xy"] if line else [f"sum_x{j}y" if j else "sum_y" for j in indices]
    given = {key: rounded_decimal(value) for key, value in zip(totals, xty, strict=True)}
    quantities = [
        define(key, f"Σx_{{{j}}} y", "entry of X'y", reported=False)
        for key, j in zip(totals, indices, strict=True)
        if key not in formulas.SUMS
    ]
    for i, j in combinations_with_replacement(range(len(square)), 2):
        first, second = indices[i], indices[j]
        symbol = f"C_{{{first}{',' * (second > 9)}{second}}}"
        quantities.append(
            define(_entry(first, second).key, symbol, "entry of the inverse of X'X", reported=False)
        )
        given[quantities[-1].key] = rounded_decimal(square[i][j]) if inverted else Stated(entries[i][j])
    if intercept and not inverted:
        given["n"] = Stated(square[0][0])
        if line:
            given |= {"sum_x": rounded_decimal(square[0][1]), "sum_x2": rounded_decimal(square[1][1])}
    explained = added([Binary("*", Name(f"b{j}"), Name(key)) for j, key in zip(indices, totals, strict=True)])
    quantities.append(define("bXy", "b ′ X ′ y", "sum of squares of the fitted values", explained))
    if not intercept:
        quantities += _without_intercept()

    def write(page: RoutePage) -> None:
        page.section("The normal equations in matrix form")
        about = " ".join(f"b{j}" for j in indices)
        write_matrix_solution(page, None if inverted else square, xty, entries, applied(entries, xty), about)
        for key in about.split():
            page.state(key)
        if intercept:
            page.say("The first column of $X$ is taken to be all 1s, for the intercept $b_0$.", ALWAYS)
            if not inverted and "n" in page.route.values:
                page.say("So the first entry of $X ′ X$ is {n}.", "n", n=page.equals("n"))
        else:
            page.say(
                "The first entry of $X ′ X$ cannot be $n$, so $X$ has no column of 1s. Tests need df, which is "
                "$n − k$ if there is no intercept, and $n − k − 1$ if the data are deviations from their means.",
                ALWAYS,
            )
        if any(f"se_b{j}" in page.route.steps for j in indices):
            said = (
                "Below, $C_{ij}$ is the entry of $(X ′ X)^{−1}$ in the row of $b_i$ and the column of $b_j$."
            )
            page.say(said, " ".join(f"se_b{j}" for j in indices))

    links = _links(indices, totals, line)
    return Source(given, Sheet(*quantities), links, write, indices[-1], intercept, simultaneous=False)


def _check(square: Rows, xty: Sequence[Fraction], what: str) -> None:
    size = len(square)
    if any(len(row) != size for row in square) or not 1 <= size <= MOST_COLUMNS:
        raise InputError(f'{what} must be square, with up to {MOST_COLUMNS} rows, as in "20 93; 93 527".')
    if len(xty) != size:
        raise InputError(f"{what} has {size} rows, so --xty must have {size} values, not {len(xty)}.")
    if transposed(square) != [list(row) for row in square]:
        raise InputError(
            f"{what} must be symmetric: each row is the same as the matching column. Check its entries."
        )
    for count in range(1, size + 1):
        corner = determinant(submatrix(square, range(count), range(count)))
        if corner <= 0 and (what == "--xtx" or count == 1):
            problem = (
                "is negative, which no data can give" if corner else "is 0, so the columns of X are dependent"
            )
            raise InputError(
                f"{what}: the determinant of its first {count} rows and columns {problem}. Check them."
            )
        if square[count - 1][count - 1] <= 0:
            raise InputError(f"{what}: every entry on the diagonal must be more than 0.")


def _entry(i: int, j: int) -> Name:
    return Name(f"C{min(i, j)}_{max(i, j)}")


def _links(indices: Sequence[int], totals: Sequence[str], line: bool) -> tuple[Relation, ...]:
    def point(j: int) -> Expression:
        return Name("x0" if line else f"x{j}_0") if j else Constant(Fraction(1))

    def times(left: Expression, j: int) -> Expression:
        return Binary("*", left, point(j)) if j else left

    found: dict[str, Expression] = {"SSE": formula("sum_y2 - bXy")}
    found["SSR"] = formula("bXy" if indices[0] else "bXy - sum_y^2/n")
    for i in indices:
        terms = zip(indices, totals, strict=True)
        found[f"b{i}"] = added([Binary("*", _entry(i, j), Name(key)) for j, key in terms])
        found[f"se_b{i}"] = formula("sqrt(MSE*entry)", entry=_entry(i, i))
    found["h0"] = added([times(times(_entry(i, j), i), j) for i in indices for j in indices])
    return tuple(Relation(key, each, Rank.FIRST, key[0] in "Ss") for key, each in found.items())


def _without_intercept() -> list[Quantity]:
    """These hold both for a line through the origin and for deviations from the means."""
    fit = formulas.FIT
    return [
        replace(formulas.SUMS["Syy"], formula=formula("sum_y2"), routes={}, meaning="sum of squares of y"),
        replace(formulas.SPREADS["var_y"], formula=None),
        replace(fit["df"], formula=None, routes={}),
        replace(fit["df_total"], formula=None, routes={}, domain=Domain.COUNT),
    ]
