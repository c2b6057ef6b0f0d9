"""The statistics of a residual analysis."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from itertools import chain, repeat
from typing import TYPE_CHECKING

from symreg.core.columns import LONG, Column, cross_products, reciprocal
from symreg.core.errors import Undefined
from symreg.core.numbers import Number, approximate, is_exact, sqrt
from symreg.core.precision import current_bits
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.significance import Significance
from symreg.core.work import Given, Value, Work
from symreg.regression.formulas import COUNT, LACK_OF_FIT, NONNEGATIVE
from symreg.regression.linear.design import Design
from symreg.regression.linear.influence import INFLUENCE, Examined, leverages
from symreg.regression.linear.least_squares import LeastSquares

if TYPE_CHECKING:
    from symreg.core.columns import Rows

BREUSCH_PAGAN = Significance("chi2", "breusch_pagan", ("df_bp",), p="p_bp", critical="critical_bp")
JARQUE_BERA = Significance("chi2", "jarque_bera", ("df_jb",), p="p_jb", critical="critical_jb")

_ALL_ZERO = "every residual is 0"


def _sheet(design: Design) -> Sheet:
    weighted = design.weights is not None
    about_mean = "residual_e" if design.centred and not weighted else "(residual_e - sum(residual_e)/n)"
    return Sheet(
        define("residual_e", "e", "residuals", "sqrt(w)*residual" if weighted else "residual", reported=False),
        define("sum_e", None, "sum of the residuals", "sum(w*residual)" if weighted else "sum(residual)"),
        define("r2_aux", "R_e^2", "R² of the squared residuals on the predictors", domain=Domain.UNIT),
        define("df_bp", "k", "degrees of freedom of the Breusch–Pagan test", domain=COUNT, reported=False),
        define("breusch_pagan", "BP", "Breusch–Pagan statistic", "n*r2_aux", NONNEGATIVE),
        BREUSCH_PAGAN.sheet(),
        define("residual_step", "(e_i - e_{i-1})", "steps between successive residuals", reported=False),
        define(
            "durbin_watson", "d", "Durbin–Watson statistic", "sum(residual_step^2)/SSE", NONNEGATIVE,
            undefined=_ALL_ZERO,
        ),
        *(
            define(f"m{power}", f"m_{power}", "moment of the residuals", f"sum({about_mean}^{power})/n")
            for power in (2, 3, 4)
        ),
        define("skewness", "S", "skewness of the residuals", "m3/sqrt(m2^3)", undefined=_ALL_ZERO),
        define("kurtosis", "K", "kurtosis of the residuals", "m4/m2^2", NONNEGATIVE, undefined=_ALL_ZERO),
        define("jarque_bera", "JB", "Jarque–Bera statistic", "n*(skewness^2/6 + (kurtosis - 3)^2/24)", NONNEGATIVE),
        define("df_jb", "df", "degrees of freedom of the Jarque–Bera test", domain=COUNT, reported=False),
        JARQUE_BERA.sheet(),
        INFLUENCE,
        LACK_OF_FIT,
    )  # fmt: skip


def _beyond_noise(value: Number, scale: Number) -> Number:
    """Residuals that were rounded leave a trace where the true value is 0."""
    noise = scale * Fraction(1, 2 ** (current_bits() * 2 // 3))
    return value if is_exact(value) or abs(value) > noise else approximate(0)


class Diagnostics:
    """`given` and `known` for `sheet`, from the work of the fit. No value is worked out until it is read."""

    def __init__(self, design: Design, fit: Work) -> None:
        self.design = design
        self.sheet = _sheet(design)
        self._work = Work(Sheet(fit.sheet, self.sheet), fit.given, {"residual": lambda: fit["residual"]})
        self.given: dict[str, Given] = {
            "df_jb": 2,
            "df_bp": lambda: Fraction(self._auxiliary[0]),
            "r2_aux": lambda: self._auxiliary[1],
            "residual_step": lambda: (
                self._errors.take(range(1, design.n)) - self._errors.take(range(design.n - 1))
            ),
            "leverage": lambda: leverages(design, range(design.n)),
            "levels": lambda: Fraction(self._repeats[0]),
            "SSPE": self._pure_error,
        }
        self.known: dict[str, Given] = {
            "residual_e": lambda: self._errors,
            "m3": self._third_moment,
            "max_leverage": lambda: self.examined.max_leverage,
            "max_cooks_d": lambda: self.examined.work["max_cooks_d" if self.examined.rows else "s"],
        }

    @cached_property
    def examined(self) -> Examined:
        return Examined(self.design, self._work)

    @cached_property
    def _errors(self) -> Column:
        return self._work.column("residual_e").rounded()

    def _third_moment(self) -> Number:
        work = self._work.changed({"residual_e": self._errors})
        return _beyond_noise(work.number("m3"), sqrt(work.number("m2")) * work.number("m2"))

    @cached_property
    def _auxiliary(self) -> tuple[int, Value]:
        """The df and R² of the regression of e² on the predictors and a constant."""
        design = self.design
        columns = [design.ones, *design.columns[design.intercept :]]
        products = cross_products([*columns, self._errors * self._errors])
        fit = LeastSquares.of(products, list(range(len(columns))))
        correction = products[0][-1] * products[0][-1] / design.n
        if fit.rank == 1:
            return 0, Undefined("the model has no predictor for the spread to depend on")
        if not (total := _beyond_noise(products[-1][-1] - correction, correction)):
            return fit.rank - 1, Undefined("the residuals are all of one size")
        return fit.rank - 1, _beyond_noise((fit.explained - correction) / total, Fraction(1))

    @cached_property
    def _repeats(self) -> tuple[int, Rows]:
        """The number of distinct settings of the predictors, and which of them each row has."""
        design = self.design
        codes = chain(
            (design.data.numbers[name].groups() for name in design.numeric_names),
            (design.data.categories[name].codes for name in design.category_names),
        )
        if design.n <= LONG:
            seen: dict[tuple[int, ...], int] = {}
            settings = zip(*codes, repeat(0, design.n), strict=True)
            groups = [seen.setdefault(setting, len(seen)) for setting in settings]
            return len(seen), groups
        import numpy as np

        found = np.zeros(design.n, np.intp)
        for places in map(np.asarray, codes):
            found = (
                np.unique(found * design.n + places, return_inverse=True)[1]
                if found.any()
                else places.astype(np.intp)
            )
            if found.max() == design.n - 1:
                break
        return int(found.max()) + 1, found

    def _pure_error(self) -> Value:
        design, (levels, groups) = self.design, self._repeats
        if levels == design.n:
            return Undefined("no x is repeated, so there is no estimate of pure error")
        weights = design.ones if design.weights is None else design.weights
        totals = (design.y * weights).totals_by(groups)
        shares = weights.totals_by(groups).map(reciprocal)
        return design.products[-1][-1] - (totals * totals * shares).total()
