"""A linear model with what is asked of it, and how much of the working its size allows."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from symreg.core.expressions import Binary, Expression, Name
from symreg.core.markup import maths
from symreg.core.maths import Math
from symreg.core.significance import Tail
from symreg.regression.linear.design import Design
from symreg.regression.linear.matrix_working import product_names
from symreg.regression.linear.naming import Coefficient, Naming

MOST_BY_HAND = 3  # unknowns
MOST_IN_MATRICES = 7
MOST_ON_REQUEST = 20  # with --method matrix


@dataclass(frozen=True)
class LinearProblem:
    design: Design
    alpha: Fraction = Fraction(1, 20)
    tail: Tail = "two"
    nulls: Mapping[str, Fraction] = field(default_factory=dict)
    method: str | None = None  # deviations, sums or matrix; None shows elimination and matrices

    @cached_property
    def naming(self) -> Naming:
        return Naming(self.design)

    @property
    def coefficients(self) -> list[Coefficient]:
        return self.naming.coefficients

    @property
    def letters(self) -> tuple[Math, Math, Math]:
        """X, y and b. An equation's own parameters may include a b, so there the vector is θ."""
        return maths("X"), self.naming.symbols["y"], maths("b" if self.design.curve is None else "θ")

    @property
    def product_names(self) -> tuple[Math, Math]:
        return product_names(self.design.weights is not None, *self.letters[:2])

    @property
    def in_matrices(self) -> bool:
        """Whether X'X is small enough to print, and so has a key for each entry."""
        return len(self.coefficients) <= (MOST_ON_REQUEST if self.method == "matrix" else MOST_IN_MATRICES)

    @property
    def by_hand(self) -> bool:
        return len(self.coefficients) <= MOST_BY_HAND and not self.design.fit.dependencies

    def entry(self, i: int, j: int) -> str:
        """The key of an entry of X'X. The place after the last column is y's."""
        places = [self.coefficients[p].regressor.powers for p in (i, j) if p < len(self.coefficients)]
        return self.naming.total(*places, y=2 - len(places))[0]

    def inverse_key(self, i: int, j: int) -> str:
        return f"C{self.coefficients[min(i, j)].index}_{self.coefficients[max(i, j)].index}"

    def solution_key(self, place: int) -> str:
        """The key of the coefficient that fitted values are worked from, which any solution serves for."""
        key = self.coefficients[place].key
        return key if self.design.fit.determines(place) else f"{key}_chosen"

    def combination(self, suffix: str = "") -> list[Expression]:
        """The terms of ŷ."""
        terms: list[Expression] = []
        for place, each in enumerate(self.coefficients):
            b, term = Name(self.solution_key(place)), self.naming.product(each.regressor.powers, suffix)
            terms.append(Binary("*", b, term) if each.regressor.powers else b)
        return terms
