"""A curve's derivatives with respect to its parameters, taken by SymPy and compiled for numpy and mpmath."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import combinations_with_replacement
from typing import Any

import numpy as np
import sympy
from numpy.typing import NDArray

from symreg.core.errors import InputError, UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import Binary, Call, Constant, Expression, Name, Negative, names_in, walk
from symreg.core.numbers import Number
from symreg.core.numerals import exact_length
from symreg.core.symbolic import Sym, from_sympy, multiplied, to_sympy

Array = NDArray[np.float64]

MOST_PARAMETERS = 20
_SHORT = 2  # digits in a constant that SymPy may do arithmetic on
FUNCTIONS = ("exp", "log", "sqrt", "sin", "cos", "tan", "atan")
# Given the word "numpy", lambdify would import every part of it.
_IN_NUMPY = {name: getattr(np, name) for name in (*FUNCTIONS, "pi", "e")}


class Calculus:
    """SymPy sees only dummies, so no name that a user chose can mean anything to it.

    `theta` holds one value for each parameter. Each may be an array, to try many points at once.
    """

    def __init__(self, curve: Expression, parameters: Sequence[str], predictors: Sequence[str]) -> None:
        if len(parameters) > MOST_PARAMETERS:
            raise InputError(f"A curve may have at most {MOST_PARAMETERS} parameters, not {len(parameters)}.")
        self._dummies: dict[Expression, Sym] = {
            Name(name): sympy.Dummy(f"v{index:02}") for index, name in enumerate((*parameters, *predictors))
        }
        self.size = len(parameters)
        self.constants: list[Number] = []
        self._theta = list(self._dummies.values())[: len(parameters)]
        self._curve = self._convert(curve)
        if self._curve.has(sympy.zoo, sympy.nan, sympy.I):
            raise InputError("The curve has no real value, whatever its parameters are.")
        self._floats = [np.float64(float(each)) for each in self.constants]
        # b^x/b becomes b^(x − 1), which is how it is written by hand, and has a value where b is 0.
        self._slopes = [sympy.powsimp(self._curve.diff(parameter)) for parameter in self._theta]
        self._value = self._compiled([self._curve])
        self._jacobian = self._compiled(self._slopes)

    def _convert(self, part: Expression) -> Sym:
        """Long constants are dummies too: SymPy would work 9^9^9 out in full."""
        if not names_in(part) and not _is_short(part) and part not in self._dummies:
            self._dummies[part] = sympy.Dummy(f"c{len(self.constants):02}")
            self.constants.append(_constant(part))
        if part in self._dummies:
            return self._dummies[part]
        match part:
            case Binary(operator, left, right):
                operands, shape = [left, right], Binary(operator, Name("0"), Name("1"))
                return to_sympy(shape, lambda place: self._convert(operands[int(place)]))
            case Negative(operand):
                return -self._convert(operand)
            case Call("abs", (body,)):  # SymPy's own Abs would bring in complex parts
                return sympy.sqrt(self._convert(body) ** 2)
            case Call(name, (body,)):
                return to_sympy(Call(name, (Name("0"),)), lambda _: self._convert(body))
        return to_sympy(part, sympy.Dummy)

    def _compiled(self, expressions: list[Sym], modules: Any = (_IN_NUMPY,)) -> Callable[..., list[Any]]:
        arguments = list(self._dummies.values())
        compiled: Callable[..., list[Any]] = sympy.lambdify(
            arguments, expressions, list(modules), cse=True, docstring_limit=0
        )
        return compiled

    def _call(self, compiled: Callable[..., list[Any]], theta: Array, columns: Sequence[Array]) -> Array:
        """The results stand side by side along the last axis."""
        with np.errstate(all="ignore"):
            results = compiled(*theta, *columns, *self._floats)
        shape = np.broadcast_shapes(theta.shape[1:], columns[0].shape) if theta.ndim > 1 else columns[0].shape
        beside = np.empty((*shape, len(results)))
        for place, result in enumerate(results):
            beside[..., place] = result
        return beside

    def value(self, theta: Array, columns: Sequence[Array]) -> Array:
        return self._call(self._value, theta, columns)[..., 0]

    def jacobian(self, theta: Array, columns: Sequence[Array]) -> Array:
        """An indeterminate slope, as x^b·ln x is at x = 0, has the limit 0."""
        slopes = self._call(self._jacobian, theta, columns)
        return np.where(np.isnan(slopes), 0.0, slopes)

    @cached_property
    def _second(self) -> dict[tuple[int, int], Sym]:
        """The second derivatives that are not 0."""
        pairs = combinations_with_replacement(range(len(self._theta)), 2)
        return {(i, j): bend for i, j in pairs if (bend := self._slopes[i].diff(self._theta[j])) != 0}

    @cached_property
    def _bends(self) -> Callable[..., list[Any]]:
        return self._compiled([*self._second.values(), sympy.S.Zero])

    @np.errstate(all="ignore")
    def curvature(self, theta: Array, columns: Sequence[Array], residuals: Array) -> Array:
        """Σe·∂²f/∂θ∂θ′, the part of the Hessian that Gauss–Newton leaves out."""
        bends = self._call(self._bends, theta, columns)
        matrix = np.zeros((len(theta), len(theta)))
        for (i, j), total in zip(
            self._second, residuals @ np.where(np.isfinite(bends), bends, 0.0), strict=False
        ):
            matrix[i, j] = matrix[j, i] = total if np.isfinite(total) else 0.0
        return matrix

    @cached_property
    def linear(self) -> list[int]:
        """Parameters in which the curve is linear, all together, while the rest are held fixed."""
        found: list[int] = []
        for j in range(len(self._theta)):
            if not any((i, j) in self._second for i in (*found, j)):
                found.append(j)
        return found

    def value_and_slopes(self, functions: Mapping[str, Any]) -> Callable[..., list[Any]]:
        """From the parameters, one row's predictors and the constants. `functions` go by mpmath's names."""
        return self._compiled([self._curve, *self._slopes], [functions, "mpmath"])

    def written_slopes(self) -> list[Expression]:
        """In the user's own names."""
        originals = {dummy: part for part, dummy in self._dummies.items()}
        return [_ordered(from_sympy(slope, originals.get)) for slope in self._slopes]


def _factors(product: Expression) -> list[Expression]:
    if isinstance(product, Binary) and product.operator == "*":
        return _factors(product.left) + _factors(product.right)
    return [product]


def _ordered(part: Expression) -> Expression:
    """Numbers and letters lead a product: a·x^b·ln(x), where SymPy has x^b·a·ln(x)."""
    match part:
        case Negative(operand):
            return Negative(_ordered(operand))
        case Binary("*", _, _):
            factors = map(_ordered, _factors(part))
            return multiplied(sorted(factors, key=lambda each: not isinstance(each, Constant | Name)))
        case Binary(operator, left, right):
            return Binary(operator, _ordered(left), _ordered(right))
    return part


def _is_short(constant: Expression) -> bool:
    """2, −0.5, 1/3 and π are; a power is not."""
    return all(
        exact_length(part.value) <= _SHORT
        if isinstance(part, Constant)
        else isinstance(part, Negative) or part == Call("pi", ()) or getattr(part, "operator", "^") != "^"
        for part in walk(constant)
    )


def _constant(part: Expression) -> Number:
    no_names: dict[str, Number] = {}
    try:
        value = evaluate(part, no_names.__getitem__)
        assert isinstance(value, Number)
        if np.isfinite(float(value)):
            return value
    except (UndefinedError, ZeroDivisionError, OverflowError):
        pass
    raise InputError("A constant in the curve has no value, or is too large to work with.")
