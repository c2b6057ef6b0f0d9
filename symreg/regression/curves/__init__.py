"""Curves that are not linear in their parameters: fitted directly, or turned into a straight line."""

from dataclasses import replace

from symreg.core.answers import Answer
from symreg.regression.curves.problem import CurveProblem
from symreg.regression.curves.transformations import tidied

__all__ = ["CurveProblem", "fit_curve"]


def fit_curve(problem: CurveProblem) -> Answer:
    """Each method is imported on demand, since only the direct fit needs SymPy and numpy."""
    problem = replace(problem, curve=tidied(problem.curve))
    if problem.linearize:
        from symreg.regression.curves.linearized import fit_linearized

        return fit_linearized(problem)
    from symreg.regression.curves.direct import fit_directly

    return fit_directly(problem)
