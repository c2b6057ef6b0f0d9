"""Inequalities that all data obey. They catch givens that conflict only through quantities that stay unknown."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations

from symreg.core.expressions import Binary, Expression, Name, formula, names_in
from symreg.regression.correlation.formulas import multiple_key, partial_key


@dataclass(frozen=True, eq=False)
class Bound:
    """low ≤ high"""

    low: Expression
    high: Expression
    why: str  # it reads on from "but"

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(names_in(self.room))

    @cached_property
    def room(self) -> Expression:
        return Binary("-", self.high, self.low)


def _bound(low: str, high: str, why: str) -> Bound:
    return Bound(formula(low), formula(high), why)


INTERCEPT_ERROR = _bound("s/sqrt(n)", "se_b0", "an intercept is never known better than the mean of y")


def _of_regression() -> Iterator[Bound]:
    yield _bound("sum_xy^2", "sum_x2*sum_y2", "the Cauchy–Schwarz inequality rules that out")
    for v in "xy":
        why = f"Σ{v}² = S{v}{v} + n{v}\u0304²"
        yield from (_bound(part, f"sum_{v}2", why) for part in (f"S{v}{v}", f"var_{v}", f"mean_{v}^2"))
    for part in ("SSR", "SSE", "MSR", "MSE", "MSR + MSE", "SSPE", "SSLF"):
        yield from (_bound(part, whole, "a part cannot exceed the whole") for whole in ("SST", "sum_y2"))
    yield _bound("r2_adj", "r2", "adjusting never raises R²")
    yield _bound("r2_adj", "1", "adjusting never raises R²")
    yield _bound("r2_reduced", "r2", "adding predictors never lowers R²")
    yield _bound("MSE", "SSE_reduced", "adding predictors never raises SSE")
    yield _bound("se_mean", "se_pred", "one new value varies more than a mean does")
    for name, centre in (("ci_b0", "b0"), ("ci_b1", "b1"), ("mean", "y_hat"), ("pred", "y_hat")):
        for low, high in ((f"{name}_low", f"{name}_high"), (f"{name}_low", centre), (centre, f"{name}_high")):
            yield _bound(low, high, "an interval runs from below its estimate to above it")
    for low, high in (("pred_low", "mean_low"), ("mean_high", "pred_high")):
        yield _bound(low, high, "the prediction interval is the wider one")
    yield INTERCEPT_ERROR


def _of_three_variables() -> Iterator[Bound]:
    for i, j, other in permutations((1, 2, 3)):
        whole = formula("R^2", R=Name(multiple_key(i, (j, other))))
        for part in (partial_key(i, j), partial_key(i, j, [other])):
            yield Bound(formula("r^2", r=part), whole, "two variables explain at least as much as one")


BOUNDS = (*_of_regression(), *_of_three_variables())
