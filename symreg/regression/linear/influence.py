"""Leverage, scaled residuals and Cook's distance, for the rows that stand out."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.core.columns import LONG, Column
from symreg.core.equations import stated
from symreg.core.errors import Undefined
from symreg.core.expressions import Name, formula
from symreg.core.markup import Hole, listed, text
from symreg.core.numbers import Number, approximate, sqrt
from symreg.core.page import Page
from symreg.core.sheets import Sheet, define
from symreg.core.work import Work
from symreg.core.worksheets import MOST_ROWS, worksheet
from symreg.regression.formulas import LINE_PREDICTION
from symreg.regression.linear.design import Design
from symreg.regression.linear.least_squares import LeastSquares

_MOST_EXACT_STEPS = 6000  # rows × unknowns², past which floats pick out the rows that are worked exactly
_STANDING_OUT = 4  # rows by each measure
_MOST_NAMED = 10  # rows in a sentence
_MOST_INFLATION = 10**8  # a column more nearly dependent than this would spoil a floating-point QR
_MANY_ROWS = 100  # from here on, standardized residuals beyond 2 are too common to mention
_BEYOND_THREE = 0.0027  # the share of normal errors
_MEASURES = ("residual_i", "leverage", "standardized", "studentized", "cooks_d")

_LINE_LEVERAGE = LINE_PREDICTION["h0"].formula or Name("h0")
_THROUGH_A_POINT = "the fit is perfect, or is forced through one of the points"
INFLUENCE = Sheet(
    define("residual_i", "e_i", "residuals", "residual_e", reported=False),
    define("leverage", "h_i", "leverages", reported=False),
    define(
        "standardized", "r_i", "standardized residuals", "residual_i/(s*sqrt(1 - leverage))",
        undefined=_THROUGH_A_POINT, reported=False,
    ),
    define(
        "studentized", "t_i", "studentized residuals", "standardized*sqrt((df - 1)/(df - standardized^2))",
        undefined="without one of the points the fit would be perfect", reported=False,
    ),
    define(
        "cooks_d", "D_i", "Cook's distances", "standardized^2*leverage/(rank*(1 - leverage))",
        undefined=_THROUGH_A_POINT, reported=False,
    ),
    define("max_leverage", "h_{max}", "largest leverage", "largest(leverage)"),
    define("max_cooks_d", "D_{max}", "largest Cook's distance", "largest(cooks_d)"),
)  # fmt: skip


def leverages(design: Design, rows: Sequence[int]) -> Column:
    values = Column(design.fit.leverage([column[row] for column in design.columns]) for row in rows)
    return values if design.weights is None else values * Column(design.weights[row] for row in rows)


def rows_to_examine(design: Design, residuals: Column) -> list[int]:
    """Every row of a small problem. Of a large one, those with the largest value by any of the measures."""
    if design.n <= MOST_ROWS or (
        design.n <= LONG and design.n * len(design.columns) ** 2 <= _MOST_EXACT_STEPS
    ):
        return list(range(design.n))
    import numpy as np

    basis = np.column_stack([_well_conditioned(design, place).floats() for place in design.fit.independent])
    errors = (residuals * (1 / sqrt(approximate(design.error_squares or 1)))).floats()
    if design.weights is not None:
        roots = np.sqrt(design.weights.floats())
        basis, errors = basis * roots[:, None], errors * roots
    orthonormal = np.linalg.qr(basis)[0]
    leverage = np.einsum("ij,ij->i", orthonormal, orthonormal)
    rest = np.where(leverage < 1 - 1e-9, 1 - leverage, np.inf)
    outlying = np.abs(errors) / np.sqrt(rest)
    measures = (leverage, outlying, outlying * np.sqrt(leverage / rest))
    return sorted(
        {int(row) for each in measures for row in np.argpartition(each, -_STANDING_OUT)[-_STANDING_OUT:]}
    )


def _well_conditioned(design: Design, place: int) -> Column:
    """A column of X at unit length, less its projection on the earlier ones if it is nearly dependent."""
    column, square = design.columns[place], design.products[place][place]
    earlier = [each for each in design.fit.independent if each < place]
    if earlier and design.fit.inverse[place][place] * square > _MOST_INFLATION:
        products = [[*row[:place], row[place]] for row in design.products[:place]]
        for each, b in zip(earlier, LeastSquares.of(products, earlier).solution, strict=True):
            column = column - design.columns[each] * b
    return column * (1 / sqrt(approximate(square)))


class Examined:
    """The measures for some rows. One with leverage 1 has a residual of 0 whatever its y, and is set apart."""

    def __init__(self, design: Design, work: Work) -> None:
        rows = rows_to_examine(design, work.column("residual"))
        every = leverages(design, rows)
        self.complete = len(rows) == design.n
        self.max_leverage = max(every)
        self.forced = [row for row, h in zip(rows, every, strict=True) if h == 1]
        self.rows = [row for row in rows if row not in self.forced]
        weights = Column(design.weights[row] for row in self.rows) if design.weights is not None else None
        errors = Column(work.column("residual")[row] for row in self.rows)
        given = {
            "leverage": Column(h for h in every if h != Fraction(1)),
            "residual_e": errors if weights is None else errors * weights.map(sqrt),
        }
        self.work = Work(work.sheet, {**given, **{key: work[key] for key in ("s", "df", "rank")}})


def _write_formulas(page: Page, design: Design, examined: Examined, numbers: list[int]) -> None:
    """Each measure, worked for the row with the largest standardized residual."""
    of_line = formula(_LINE_LEVERAGE, x0="x") if "b_xy" in page.work else None
    if of_line:
        leverage = text("$h_i = {h}$, at its own {x}", h=page.symbol(of_line), x=page.symbol("x"))
    else:
        inverse = (
            "C" if design.fit.dependencies else "(X ′ X)^{-1}" if design.weights is None else "(X ′ W X)^{-1}"
        )
        weight = "" if design.weights is None else "w_i"
        leverage = text(f"$h_i = {weight} x_i ′ {inverse} x_i$, where $x_i ′$ is its row of $X$")
    sizes = list(map(abs, examined.work.column("standardized")))
    place = sizes.index(max(sizes))
    page.say(
        "The leverage of row $i$ is {leverage}. The leverages add up to the rank, which is the number of "
        "coefficients estimated. For row {row}:",
        "leverage",
        leverage=leverage,
        row=numbers[place],
    )
    if of_line:
        page.add(
            page.line(of_line, page.symbol("leverage"), row=examined.rows[place], show_formula=False),
            "leverage",
        )
    names = {"standardized": "standardized", "studentized": "studentized", "cooks_d": "Cook's distance"}
    for key, name in names.items():
        if isinstance(value := examined.work[key], Undefined):
            page.say("There are no {name} residuals: {reason}.", "leverage", name=name, reason=value.reason)
        else:
            line = page.on(examined.work).line(key, page.symbol(key), row=place)
            page.add(replace(line, note=(name,)), "leverage")


def write_influence(page: Page, design: Design, examined: Examined) -> None:
    numbers = [int(design.data.rows[row]) for row in examined.rows]
    page.section("Residual analysis: unusual observations")
    _write_formulas(page, design, examined, numbers)
    measures = {key: examined.work.column(key) for key in _MEASURES if examined.work.defined(key)}
    places = list(range(len(numbers)))
    if len(places) > MOST_ROWS:
        ranked = (
            sorted(places, key=lambda place: -abs(approximate(column[place]))) for column in measures.values()
        )
        places = sorted({place for order in ranked for place in order[:_STANDING_OUT]})
    shown = Work(page.work.sheet, {key: column.take(places) for key, column in measures.items()})
    columns = [Name(key) for key in measures]
    table = worksheet(shown, columns, page.style, ("Row", [numbers[place] for place in places]), columns)
    whole = examined.complete and len(places) == len(numbers)
    caption = (
        () if whole else (f"Of the {design.n} rows, those that stand out most by any measure are shown.",)
    )
    page.add(replace(table, caption=caption), "leverage")
    for key in ("max_leverage", "max_cooks_d"):
        page.add(stated(page.symbol(key), page.work.number(key), page.style, key), key)
    if examined.forced:
        page.say(
            "{rows} leverage 1. The fit is forced through such a point, so it has no standardized residual.",
            rows=_having([int(design.data.rows[row]) for row in examined.forced]),
        )
    _write_flags(page, design, measures, numbers, examined.complete)


def _having(rows: list[int]) -> Hole:
    named: list[Hole] = (
        [*rows]
        if len(rows) <= _MOST_NAMED + 1
        else [*rows[:_MOST_NAMED], f"{len(rows) - _MOST_NAMED} others"]
    )
    return text("Rows {rows} have" if rows[1:] else "Row {rows} has", rows=listed(named))


def _write_flags(
    page: Page, design: Design, measures: dict[str, Column], rows: list[int], whole: bool
) -> None:
    rank = page.work.number("rank")
    limits: dict[str, tuple[Number, str]] = {
        "standardized": (
            Fraction(2 if design.n < _MANY_ROWS else 3),
            "a standardized residual larger in size than {limit}, the sign of a possible outlier",
        ),
        "leverage": (
            2 * rank / design.n,
            "a leverage above {limit} (twice the average), the sign of unusual predictors",
        ),
        "cooks_d": (
            Fraction(1),
            "a Cook's distance above {limit}, the sign of a strong influence on the fit",
        ),
    }
    for key, (limit, meaning) in limits.items():
        if key == "leverage" and limit >= 1:  # no leverage can be so large
            continue
        if key == "standardized" and page.work.number("df") <= limit * limit:
            page.say(
                "No standardized residual can be larger in size than $√{df}$, so with "
                "{stated} none can pass the usual limit of {limit} for an outlier."
                + " The studentized residuals have no such bound."
                * ("studentized" in measures),
                df=page.symbol("df"),
                stated=page.equals("df"),
                limit=page.number(limit),
            )
            continue
        beyond = [row for row, value in zip(rows, measures[key], strict=True) if abs(value) > limit]
        forced = key == "leverage" and page.work.number("max_leverage") == 1
        subject = _having(beyond) if beyond else "No other row has" if forced else "No row has"
        others = (
            " Rows that are not shown may have too." if not whole and len(beyond) >= _STANDING_OUT else ""
        )
        if key == "standardized" and beyond and design.n * _BEYOND_THREE >= 1:
            others += (
                f" Normal errors alone would give about {round(design.n * _BEYOND_THREE)} in {design.n}."
            )
        page.say(f"{{rows}} {meaning}.{others}", rows=subject, limit=page.number(limit))
