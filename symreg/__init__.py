"""Exact worked solutions, and marking, for regression and chi-square tests.

>>> import symreg
>>> symreg.gof([35, 50, 30, 10, 25], expected="20% 30% 10% 10% 30%")["chi2"]
485/18
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from symreg.api import COMMANDS, function_of
from symreg.core.errors import InputError, Undefined

if TYPE_CHECKING:
    from symreg import batch
    from symreg.api.chisquare import binomial, gof, independence, variance
    from symreg.api.correlation import correlate
    from symreg.api.deriving import derive
    from symreg.api.distributions import critical, pvalue, table
    from symreg.api.practising import practice
    from symreg.api.regression import regress
    from symreg.api.solution import Solution
    from symreg.api.solving import solve

__all__ = [
    "InputError",
    "Solution",
    "Undefined",
    "batch",
    "binomial",
    "correlate",
    "critical",
    "derive",
    "gof",
    "independence",
    "practice",
    "pvalue",
    "regress",
    "solve",
    "table",
    "variance",
]


def __getattr__(name: str) -> Any:
    if name in COMMANDS:
        return function_of(name)
    if name == "batch":
        return import_module("symreg.batch")
    if name == "Solution":
        return import_module("symreg.api.solution").Solution
    raise AttributeError(f"module 'symreg' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
