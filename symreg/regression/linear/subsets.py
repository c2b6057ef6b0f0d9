"""The fit of any subset of a model's terms, from its one matrix of cross products."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symreg.core.matrices import Rows, dot, solve, submatrix
from symreg.core.numbers import Number
from symreg.reading.models import Term
from symreg.regression.linear.design import Design
from symreg.regression.linear.least_squares import LeastSquares


@dataclass(frozen=True)
class Subset:
    terms: tuple[Term, ...]
    error_squares: Number
    rank: int


@dataclass(frozen=True)
class _Remainder:
    """The cross products of the `columns` still outside the model, and of y, once the model is taken out."""

    columns: list[int]
    products: Rows
    rank: int

    def after(self, entering: Sequence[int], outside: Sequence[int]) -> "_Remainder":
        order = [*(self.columns.index(column) for column in (*entering, *outside)), len(self.columns)]
        products, rank = submatrix(self.products, order, order), self.rank
        for _ in entering:
            (pivot, *top), *rest = products
            products = [row[1:] for row in rest]
            if pivot:  # else the column adds nothing to those before it
                rank += 1
                for i, share in enumerate(entry / pivot for entry in top):
                    for j in range(i + 1):
                        products[i][j] = products[j][i] = products[i][j] - share * top[j]
        return _Remainder(list(outside), products, rank)


class Subsets:
    """An interaction is never in a subset without the terms that it is made from."""

    def __init__(self, design: Design) -> None:
        self._design = design
        self.terms = design.terms
        self._places = {
            term: [i for i, each in enumerate(design.regressors) if each.term == term] for term in self.terms
        }
        self._parts = {term: {part for part in self.terms if set(part) < set(term)} for term in self.terms}
        self._fixed = [0] if design.intercept else []
        everything = _Remainder(list(range(len(design.regressors))), design.products, 0)
        self._remainders: dict[tuple[Term, ...], _Remainder] = {
            (): everything.after(self._fixed, self._columns(self.terms))
        }

    def _columns(self, terms: Sequence[Term]) -> list[int]:
        return [place for term in terms for place in self._places[term]]

    def _remainder(self, terms: tuple[Term, ...]) -> _Remainder:
        if terms not in self._remainders:
            outside = self._columns([term for term in self.terms if term not in terms])
            self._remainders[terms] = self._remainder(terms[:-1]).after(self._places[terms[-1]], outside)
        return self._remainders[terms]

    def fitted(self, terms: Sequence[Term]) -> Subset:
        return self._fitted(terms)[0]

    def _fitted(self, terms: Sequence[Term]) -> tuple[Subset, LeastSquares]:
        fit = LeastSquares.of(self._design.products, [*self._fixed, *self._columns(terms)])
        return Subset(tuple(terms), self._design.products[-1][-1] - fit.explained, fit.rank), fit

    def additions(self, terms: tuple[Term, ...]) -> dict[Term, Subset]:
        """The model with each term that could enter it."""
        found = {}
        for term in self.terms:
            if term not in terms and self._parts[term] <= set(terms):
                left = self._remainder(terms).after(self._places[term], ())
                found[term] = Subset((*terms, term), left.products[-1][-1], left.rank)
        return found

    def removals(self, terms: tuple[Term, ...]) -> dict[Term, Subset]:
        """The model without each term that could leave it."""
        whole, fit = self._fitted(terms)
        columns, found = [*self._fixed, *self._columns(terms)], {}
        for term in terms:
            if any(term in self._parts[other] for other in terms):
                continue
            rest = tuple(other for other in terms if other != term)
            if fit.dependencies:
                found[term] = self.fitted(rest)
                continue
            # One inverse serves for every term: SSE rises by b'C⁻¹b over that term's coefficients.
            places = [columns.index(place) for place in self._places[term]]
            b = [fit.solution[place] for place in places]
            rise = dot(b, solve(submatrix(fit.inverse, places, places), b))
            found[term] = Subset(rest, whole.error_squares + rise, whole.rank - len(places))
        return found

    def every(self) -> Iterator[Subset]:
        """Each subset costs one small step from the one that lacks its last term."""

        def extended(terms: tuple[Term, ...], left: _Remainder, first: int) -> Iterator[Subset]:
            yield Subset(terms, left.products[-1][-1], left.rank)
            for place, term in enumerate(self.terms[first:], first + 1):
                if self._parts[term] <= set(terms):
                    following = left.after(self._places[term], self._columns(self.terms[place:]))
                    yield from extended((*terms, term), following, place)

        return extended((), self._remainders[()], 0)
