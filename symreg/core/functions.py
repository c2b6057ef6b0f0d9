"""The functions that a formula may call: how each is worked out and how it is written."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

from symreg.core import distributions, elementary
from symreg.core.columns import Column
from symreg.core.numbers import Number, sign, sqrt
from symreg.core.numerals import to_places


@dataclass(frozen=True)
class Function:
    evaluate: Callable[..., Any]
    written: str  # markup, with {0}, {1}, … for the arguments
    reduces: bool = False  # takes a whole column, where the others work row by row


def _times_log(factor: Number, value: Number) -> Number:
    """factor·ln(value), with 0·ln 0 = 0."""
    return factor * elementary.ln(value) if factor else factor


def _pooled(values: Column, groups: Column) -> Column:
    """One total for each group, in the order in which the groups first appear."""
    order = {group: index for index, group in enumerate(dict.fromkeys(groups))}
    return values.totals_by([order[group] for group in groups])


def _by_subtraction(probabilities: Column) -> Column:
    """The last class takes all that the others leave."""
    *others, _ = probabilities
    return Column([*others, 1 - Column(others).total()])


def _between(cumulative: Column) -> Column:
    """The probability of each class, from the probability below each boundary between two classes."""
    return Column(high - low for low, high in pairwise([Fraction(0), *cumulative, Fraction(1)]))


FUNCTIONS: dict[str, Function] = {
    "sum": Function(lambda column: column.total(), "Σ{0}", reduces=True),
    "count": Function(lambda column: Fraction(len(column)), "count({0})", reduces=True),
    "smallest": Function(lambda column: column.extremes()[0], "min({0})", reduces=True),
    "largest": Function(lambda column: column.extremes()[1], "max({0})", reduces=True),
    "pooled": Function(_pooled, "pooled({0})", reduces=True),
    "by_subtraction": Function(_by_subtraction, '{0}", the last by subtraction"', reduces=True),
    "between": Function(_between, '"differences of"~{0}', reduces=True),
    "min": Function(min, "min({0}, {1})"),
    "max": Function(max, "max({0}, {1})"),
    "abs": Function(abs, "|{0}|"),
    "sign": Function(lambda value: Fraction(sign(value)), "sign({0})"),
    "round": Function(lambda value: Fraction(to_places(value, 0).decimal), "round({0})"),
    "sqrt": Function(sqrt, "√{0}"),
    "exp": Function(elementary.exp, "e^{{0}}"),
    "ln": Function(elementary.ln, "ln({0})"),
    "log10": Function(partial(elementary.logarithm, base=10), "log_10({0})"),
    "log2": Function(partial(elementary.logarithm, base=2), "log_2({0})"),
    "times_ln": Function(_times_log, "{0} × ln({1})"),
    "pi": Function(elementary.pi, "π"),
    "factorial": Function(elementary.factorial, "{0}!"),
    "choose": Function(elementary.choose, "C({0}, {1})"),
    **{
        name: Function(partial(elementary.circular, name), name + "({0})")
        for name in ("sin", "cos", "tan", "atan")
    },
}

_VARIABLES: dict[distributions.Family, tuple[str, str]] = {
    "chi2": ("χ^2({1})", "χ^2({0}, {1})"),
    "t": ("t({1})", "t({0}, {1})"),
    "F": ("F({1}, {2})", "F({0}, {1}, {2})"),
    "z": ("Z", "z({0})"),
}
# t_upper(x, df) and t_lower(x, df) are tail areas; t_point(area, df) has that area to its right.
for _family, (_variable, _point) in _VARIABLES.items():
    FUNCTIONS |= {
        f"{_family}_upper": Function(partial(distributions.upper_tail, _family), f"P({_variable} ≥ {{0}})"),
        f"{_family}_lower": Function(partial(distributions.lower_tail, _family), f"P({_variable} ≤ {{0}})"),
        f"{_family}_point": Function(partial(distributions.upper_point, _family), _point),
    }


def row_by_row(function: Callable[..., Number], *arguments: Column | Number) -> Column | Number:
    columns = [argument for argument in arguments if isinstance(argument, Column)]
    if not columns:
        return function(*arguments)
    if len(columns) == 1 and arguments[0] is columns[0]:  # a long column has faster ways with some functions
        return columns[0].map(function, *(a for a in arguments if not isinstance(a, Column)))
    if len(columns) == 1:
        return columns[0].map(lambda cell: function(*(cell if a is columns[0] else a for a in arguments)))
    return Column(
        function(*(a[row] if isinstance(a, Column) else a for a in arguments))
        for row in range(len(columns[0]))
    )
