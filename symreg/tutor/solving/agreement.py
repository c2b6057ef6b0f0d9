"""Whether the givens can all be true. Those that cannot are refused with the relation that fails."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial
from typing import NoReturn

from symreg.core.equations import inline, stated, symbolic, worked
from symreg.core.errors import InputError
from symreg.core.expressions import Constant, Expression, Name
from symreg.core.markup import listed
from symreg.core.numbers import sign
from symreg.core.numerals import Style
from symreg.core.work import Work
from symreg.render.linear import linear, linear_text
from symreg.tutor.solving.algebra import value_of
from symreg.tutor.solving.bounds import BOUNDS, INTERCEPT_ERROR, Bound
from symreg.tutor.solving.routes import Route, Step
from symreg.tutor.solving.systems import Rank, Relation, divisors_in

SIGN_WORDS = {1: "positive", -1: "negative"}
_STYLE = Style(digits=7)
_ZERO_WITH_THE_SLOPE = ("r2", "SSR", "MSR", "F")
_SPREADS = ("Sxx", "Syy", "SST", "var_x", "var_y")
_NEED_ERROR_DF = ("se_", "t_", "p_", "ci_", "F", "MSE")


class ContradictionError(InputError):
    """The givens cannot all be true. `problem` is the relation that fails, with its numbers."""

    problem = ""
    for_any_k = False  # more predictors would not mend it


def symbol_of(route: Route, key: str) -> str:
    return linear(symbolic(route.sheet, Name(key)))


def spelled_out(route: Route, expression: Expression, key: str | None = None) -> str:
    """key = formula = numbers = result, for a message."""
    work = Work(route.sheet, route.values)
    left = None if key is None else symbolic(work.sheet, Name(key))
    value = value_of(expression, route.values)
    if left and expression == Name(key or ""):
        return linear(inline(stated(left, value, _STYLE)))
    return linear(inline(worked(work, expression, value, _STYLE, left)))


def _origin(route: Route, key: str, step: Step | None = None) -> str:
    """How the key came to have its value."""
    if key in route.given:
        return f"{spelled_out(route, Name(key), key)} is given"
    step = step or route.steps[key]
    if not step.together:
        return spelled_out(route, step.formula, key)
    line = stated(symbolic(route.sheet, Name(key)), step.value(route.values), _STYLE)
    return f"solved together they give {linear(inline(line))}"


def refuse(route: Route, problem: str, keys: Iterable[str], for_any_k: bool = False) -> NoReturn:
    suspects = [key for key in route.behind(keys) if key in route.given and key != "alpha"]
    opening = "This figure cannot be true" if len(suspects) == 1 else "These figures cannot all be true"
    names = linear_text(listed([symbol_of(route, key) for key in suspects])) or "the figures"
    # Exercises often make up se(b₀), and ask nothing that needs it.
    spare = " Without se(b₀), the rest may be solved." * ("se_b0" in suspects and len(suspects) > 1)
    error = ContradictionError(f"{opening}: {problem}. Check {names}.{spare}")
    error.problem, error.for_any_k = problem, for_any_k
    raise error


def refuse_outside(route: Route, step: Step) -> NoReturn:
    quantity = route.sheet[step.key]
    must = f"the {quantity.meaning} must be {quantity.domain.value}"
    refuse(route, f"{_origin(route, step.key, step)}, but {must}", step.inputs)


def check(route: Route, key: str | None = None) -> None:
    """Tests each relation that `key` has just completed, or with no key all that are complete."""
    known = route.values.keys()
    for relation in route.system.relations:
        if (key is None or key in relation.keys) and relation.keys <= known:
            _check_relation(route, relation)
    for bound in BOUNDS:
        if (key is None or key in bound.keys) and bound.keys <= known:
            _check_bound(route, bound)
    if key is None or key in route.system.same_sign or key in route.signs:
        _check_signs(route)
    _check_zeros(route)


def _check_bound(route: Route, bound: Bound) -> None:
    room = route.value(bound.room)
    if room is None or room >= 0 or route.within_rounding(bound.room, Fraction(0)):
        return
    low, high = (_side(route, side) for side in (bound.low, bound.high))
    problem = f"{low} is more than {high}, but {bound.why}"
    if bound is INTERCEPT_ERROR and "b_xy" not in route.sheet:
        # It enters no formula of multiple regression, and published printouts do break this bound.
        route.doubt = problem
    else:
        refuse(route, problem, bound.keys, for_any_k=True)


def _side(route: Route, side: Expression) -> str:
    if isinstance(side, Constant):
        return str(side.value)
    if isinstance(side, Name) and side.key in route.steps and not route.steps[side.key].together:
        return _origin(route, side.key)
    return spelled_out(route, side, side.key if isinstance(side, Name) else None)


def _check_zeros(route: Route) -> None:
    """A formula cannot be turned round a zero, so these are not caught as relations."""
    if route.values.get("df") == 0:
        _check_exact_fit(route)
        return
    together = [key for key in (*route.system.same_sign, *_ZERO_WITH_THE_SLOPE) if key in route.values]
    zeros = (key for key in (*together, *_SPREADS) if route.values.get(key) == 0)
    zero = next((key for key in zeros if route.slack(Name(key)) == 0), None)
    if zero and (other := next((key for key in together if _is_clearly_not_zero(route, key)), None)):
        both = f"{_origin(route, zero)} and {_origin(route, other)}"
        refuse(route, f"{both}, but the two cannot hold together", [zero, other])


def _check_exact_fit(route: Route) -> None:
    exact = f"{_origin(route, 'df')}, so the fit passes through every point and error cannot be estimated"
    keys = [key for key in route.given if key.startswith(_NEED_ERROR_DF)]
    keys += ["r2"] * ("r2" in route.values and not route.within_rounding(Name("r2"), Fraction(1)))
    if keys:
        refuse(route, f"{_origin(route, keys[0])}, but {exact}", [keys[0], "df"], for_any_k=True)


def _is_clearly_not_zero(route: Route, key: str) -> bool:
    return bool(route.values.get(key)) and not route.within_rounding(Name(key), Fraction(0), route.whole)


def _check_relation(route: Route, relation: Relation) -> None:
    step = route.steps.get(relation.key)
    if step and step.formula == relation.expression:
        return
    value = route.value(relation.expression)
    if value is None:
        _check_undefined(route, relation)
    elif value != route.values[relation.key]:
        if not route.within_rounding(relation.gap, Fraction(0)):
            found = spelled_out(route, relation.expression, relation.key)
            refuse(route, f"{found}, but {_origin(route, relation.key)}", relation.keys)
        if not relation.looks_up or relation.key in route.given:
            route.inexact.append(relation)


def _check_undefined(route: Route, relation: Relation) -> None:
    """A value for what has none, such as a slope when Sxx is exactly 0."""
    reason = route.sheet[relation.key].undefined
    zeros = [key for key in sorted(divisors_in(relation.expression)) if not route.values[key]]
    if reason and relation.rank == Rank.USUAL and any(route.slack(Name(key)) == 0 for key in zeros):
        problem = f"{_origin(route, relation.key)}, but {_origin(route, zeros[0])}, which means that {reason}"
        refuse(route, problem, relation.keys)


def _check_signs(route: Route) -> None:
    clear = partial(_is_clearly_not_zero, route)
    group = route.system.same_sign
    for key, wanted in route.signs.items():
        for other in group if key in group else [key]:
            if sign(route.values.get(other, 0)) == -wanted and clear(other):
                said = f"{symbol_of(route, key)} is said to be {SIGN_WORDS[wanted]}"
                refuse(route, f"{said}, but {_origin(route, other)}", [other])
    sides = [[key for key in group if sign(route.values.get(key, 0)) == side] for side in (1, -1)]
    if all(sides):
        first, second = (next(filter(clear, side), None) for side in sides)
        if first and second:
            both = f"{_origin(route, first)} and {_origin(route, second)}"
            refuse(route, f"{both}, but the two must have the same sign", [first, second])
