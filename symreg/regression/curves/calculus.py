"""A curve's derivatives with respect to its parameters, taken by SymPy and compiled for numpy and mpmath."""

from collections.abc import Callable, Sequence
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
from symreg.core.symbolic import Sym, from_sympy, to_sympy

Array = NDArray[np.float64]

MOST_PARAMETERS = 20
_SHORT = 2  # digits in a constant that SymPy may do arithmetic on
_IN_MPMATH = ("mpf", "exp", "log", "sqrt", "sin", "cos", "tan", "atan", "pi", "e")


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
        self._slopes = [self._curve.diff(parameter) for parameter in self._theta]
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

    def _compiled(self, expressions: list[Sym], modules: Any = "numpy") -> Callable[..., list[Any]]:
        arguments = list(self._dummies.values())
        compiled: Callable[..., list[Any]] = sympy.lambdify(
            arguments, expressions, modules, cse=True, docstring_limit=0
        )
        return compiled

    def _call(self, compiled: Callable[..., list[Any]], theta: Array, columns: Sequence[Array]) -> Array:
        """The results stand side by side along the last axis."""
        with np.errstate(all="ignore"):
            results = compiled(*theta, *columns, *(np.float64(float(each)) for each in self.constants))
        shape = np.broadcast_shapes(theta.shape[1:], columns[0].shape)
        return np.stack([np.broadcast_to(result, shape) for result in results], axis=-1, dtype=np.float64)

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

    def in_mpmath(self, context: Any) -> Callable[..., list[Any]]:
        """From the parameters, one row's predictors and the constants, to the value and then the slopes."""
        private = {name: getattr(context, name) for name in _IN_MPMATH}
        return self._compiled([self._curve, *self._slopes], [private, "mpmath"])

    def written_slopes(self) -> list[Expression]:
        """In the user's own names."""
        originals = {dummy: part for part, dummy in self._dummies.items()}
        return [from_sympy(slope, originals.get) for slope in self._slopes]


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
