"""Proofs of the formulas that solutions use. Each topic is a function that writes a `core.proofs.Proof`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from symreg.core.blocks import Prose, Section

if TYPE_CHECKING:
    from symreg.core.proofs import Proof


@dataclass(frozen=True)
class Topic:
    module: str  # imported on demand, so that listing the topics needs no SymPy
    title: str
    cancels: bool = False  # its formulas lose their digits in floating point, so they are worked exactly


TOPICS = {
    "simple": Topic("least_squares", "The least squares line"),
    "residuals": Topic("line_identities", "Residuals sum to zero and are orthogonal to x"),
    "anova": Topic("line_identities", "SST = SSR + SSE"),
    "variances": Topic("sampling", "Means, variances and standard errors of the coefficients"),
    "mse": Topic("sampling", "MSE is unbiased for σ²"),
    "prediction": Topic("sampling", "The variances of a mean response and of a prediction"),
    "gauss-markov": Topic("sampling", "The Gauss–Markov theorem for the slope"),
    "f-t": Topic("line_identities", "F = t² for a straight line"),
    "two-lines": Topic("line_identities", "r² is the product of the two regression coefficients"),
    "origin": Topic("least_squares", "The line through the origin"),
    "weighted": Topic("least_squares", "The weighted least squares line"),
    "parabola": Topic("several_terms", "The least squares parabola", cancels=True),
    "two-predictors": Topic("several_terms", "Least squares with two predictors"),
    "matrix": Topic("matrix_form", "Least squares in matrix form"),
    "weighted-matrix": Topic("matrix_form", "Weighted least squares in matrix form"),
    "spearman": Topic("ranks", "Spearman's formula for rank correlation"),
    "expected": Topic("counts", "Expected frequencies under independence"),
    "pearson": Topic("counts", "The computing form of Pearson's statistic"),
    "df": Topic("counts", "The degrees of freedom of a chi-square test"),
    "g-test": Topic("counts", "G from the likelihood ratio, and χ² as its approximation", cancels=True),
    "shortcut": Topic("two_by_two", "The shortcut for a 2×2 table"),
    "yates": Topic("two_by_two", "The 2×2 shortcut with Yates's correction"),
    "two-proportions": Topic("two_by_two", "χ² = z² for two proportions"),
    "hypergeometric": Topic("two_by_two", "The probability of a table in Fisher's exact test", cancels=True),
}
_NONE = "No derivation goes with this solution. The command symreg derive lists those that there are."


@cache
def proof_of(topic: str) -> Proof:
    module = import_module(f"{__name__}.{TOPICS[topic].module}")
    proof: Proof = getattr(module, topic.replace("-", "_"))()
    return proof


def sections_of(topics: Iterable[str]) -> tuple[Section, ...]:
    """What --derive adds to a solution: one part for each topic."""
    sections: list[Section] = []
    for topic in dict.fromkeys(topics):
        opening, *rest = proof_of(topic).sections
        if opening.title:
            opening, rest = Section((), ()), [opening, *rest]
        sections += [Section((f"Derivation: {TOPICS[topic].title}",), opening.blocks, part=True), *rest]
    return tuple(sections or [Section(("Derivations",), (Prose((_NONE,)),), part=True)])
