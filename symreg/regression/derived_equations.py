"""The normal equations of a user's own equation, derived by SymPy, with their solution where it is short."""

import math
import operator
from collections.abc import Sequence
from contextlib import suppress

import sympy
from sympy.core.function import AppliedUndef

from symreg.core.errors import InputError
from symreg.core.expressions import (
    Binary,
    Call,
    Constant,
    Expression,
    Name,
    Negative,
    children,
    formula,
    names_in,
    walk,
)
from symreg.core.identities import multiplied_out
from symreg.core.markup import listed
from symreg.core.maths import SIGMA, Binding, Fence, Math, Row, variable
from symreg.core.page import Page
from symreg.core.proofs import Proof, ProofError
from symreg.core.sheets import Sheet, define
from symreg.core.sums import INDEX, Sums, row_variable
from symreg.core.symbolic import Sym, from_sympy, multiplied

MOST_SOLVED = 3  # parameters; with four, each closed form has dozens of terms
MOST_PARAMETERS = 12
MOST_TERMS = 100  # once multiplied out
MOST_BITS = 20_000

# No name in a model can hold a backtick, so these cannot be taken for one of the user's.
_COUNT, _SSE, _DETERMINANT = Name("`n"), Name("`SSE"), Name("`D")


class _WholeSums(Sums):
    """Keeps each product as the user wrote it: Σ(x − 3)² is one sum, not three."""

    def terms(self, summand: Sym) -> list[tuple[Sym, Sym]]:
        return [summand.as_independent(INDEX, as_Add=False)]

    def vanishes(self, value: Sym) -> bool:
        """What is linear in the sums is 0 for every n if it is 0 for one row."""
        value = self.split(value)
        summands = {**self.named_in(value), self.count: sympy.S.One}
        if not multiplied_out(value, *summands).keys() <= summands.keys():
            return super().vanishes(value)
        in_one_row = value.xreplace(summands)
        return super().vanishes(in_one_row) or sympy.simplify(in_one_row) == 0


def _size(part: Expression) -> tuple[float, float]:
    """Bounds on the number of terms, and on the bits of a coefficient, once it is multiplied out."""
    if isinstance(part, Constant):
        return 1, max(1, abs(math.log2(min(max(abs(part.value), 1e-300), 1e300))) if part.value else 1)
    sizes = [_size(child) for child in children(part)] or [(1, 1)]
    (terms, bits), (other_terms, other_bits) = sizes[0], sizes[-1]
    match part:
        case Binary("+" | "-"):
            return terms + other_terms, max(bits, other_bits) + 1
        case Binary("*" | "/"):
            return terms * other_terms, bits + other_bits
        case Binary("^", _, exponent):
            power = round(2 ** min(other_bits, 60))
            if not names_in(exponent) and 1 < terms <= MOST_TERMS:
                terms = min(math.comb(int(terms) + power - 1, int(terms) - 1), MOST_TERMS + 1)
            return max(terms, other_terms), bits * power
    return terms, bits


class _ModelProof(Proof):
    def __init__(self, residual: Expression, parameters: Sequence[str]) -> None:
        names = names_in(residual)
        columns = [name for name in names if name not in parameters]
        count = next((letter for letter in "nNm" if letter not in names), '"count"')
        super().__init__(
            _WholeSums(sympy.Symbol(_COUNT.key, positive=True)),
            {name: row_variable(name) for name in columns},
            {_SSE.key: "SSE", _DETERMINANT.key: "Δ" if "D" in names else "D"},
            Sheet(define(_COUNT.key, count, "number of rows", Call("count", (Name(columns[0]),)))),
        )
        self.values[_COUNT.key] = self.sums.count
        if any(isinstance(part, Call) and part.function in ("log10", "log2") for part in walk(residual)):
            from sympy.codegen.cfunctions import log2, log10

            self.functions |= {"log10": log10, "log2": log2}  # so that they are shown as the user wrote them

    def written(self, value: Sym) -> Expression:
        """n comes first in a product, then the parameter, then the sums in the order that they arose."""
        stand_ins = {name: sympy.Symbol(f"`Σ{k:04}") for k, name in enumerate(self.sums.summands)}
        summands = {stand_ins[name]: summand for name, summand in self.sums.summands.items()}

        def name_of(part: Sym) -> Expression | None:
            if part in summands:
                return Call("sum", (from_sympy(summands[part], name_of),))
            return Name(part.name) if isinstance(part, AppliedUndef) else None

        return from_sympy(value.xreplace(stand_ins), name_of)

    def _leaf(self, part: Expression) -> Math | None:
        match part:
            case Call("sum", (Binary("/") as quotient,)):
                return Row((SIGMA, Fence(self.math(quotient))), Binding.SIGMA)
        return super()._leaf(part)

    def with_factor(self, factor: Sym, part: Expression) -> Expression:
        if factor == 1:
            return part
        if factor.as_coeff_Mul()[0] < 0:
            return Negative(self.with_factor(-factor, part))
        top, bottom = sympy.fraction(factor)
        if bottom == 1 or factor.has(sympy.exp):
            return Binary("*", self.written(factor), part)
        return Binary("/", self.with_factor(top, part), self.written(bottom))


def model_proof(response: Expression, curve: Expression, parameters: Sequence[str]) -> Proof:
    """Least squares for response = curve. Every name that is not a parameter is a column."""
    residual = Binary("-", response, curve)
    length, bits = _size(residual)
    if len(parameters) > MOST_PARAMETERS or length > MOST_TERMS or bits > MOST_BITS:
        raise InputError(
            f"The model is too long to derive. The limits are {MOST_PARAMETERS} parameters, {MOST_TERMS} terms "
            "once it is multiplied out, and powers of moderate size."
        )
    proof = _ModelProof(residual, parameters)
    if proof.value(residual).has(sympy.zoo, sympy.nan, sympy.I):
        raise InputError(
            "The model has no value: look for a division by 0, or a root or logarithm of a negative."
        )
    unknowns = [proof.value(Name(name)) for name in parameters]
    terms = [proof.value(curve).diff(unknown) for unknown in unknowns]
    if idle := [name for name, term in zip(parameters, terms, strict=True) if term == 0]:
        raise InputError(f"{idle[0]} cancels out of the model, so it cannot be estimated. Leave it out.")
    names = listed([variable(name) for name in parameters])
    proof.say("Least squares chooses {names} to minimise the sum of the squared errors.", names=names)
    proof.define((_SSE, formula("sum(residual^2)", residual=residual)))
    constants, parts = zip(*(term.as_independent(INDEX, as_Add=False) for term in terms), strict=True)
    zeros = [Call("sum", (proof.with_factor(part, residual),)) for part in parts]
    for name, constant, zero in zip(parameters, constants, zeros, strict=True):
        proof.step((Call("d", (_SSE, Name(name))), proof.with_factor(-2 * constant, zero)))
    if any(term.has(*unknowns) for term in terms):
        proof.say(
            "Setting each derivative to 0 gives the normal equations. They are not linear in {names}.",
            names=names,
        )
        if not _concluded_dependent(proof, terms, parameters):
            proof.conclude("Equations of this kind have no general formula, and are solved by iteration.")
        return proof
    known = proof.value(response) - proof.value(curve).xreplace(dict.fromkeys(unknowns, sympy.S.Zero))
    matrix = sympy.Matrix([[proof.sums.total(part * term) for term in terms] for part in parts])
    totals = sympy.Matrix([proof.sums.total(part * known) for part in parts])
    proof.say(
        "Setting each derivative to 0 and summing term by term gives the normal equations:"
        if parameters[1:]
        else "Setting the derivative to 0 and summing term by term gives the normal equation:"
    )
    for row, zero in enumerate(zeros):
        proof.equation(proof.written(totals[row]), _combination(proof, matrix.row(row), parameters), zero)
    if _concluded_dependent(proof, terms, parameters):
        return proof
    if len(parameters) > MOST_SOLVED:
        proof.say(
            "In matrix form, with a column of $X$ for each term, the left sides are $X′y$ and the coefficients on "
            "the right are $X′X$. The solution is $(X′X)^{-1} X′y$, if the inverse exists."
        )
    else:
        _solve(proof, matrix, totals, parameters)
    return proof


def _combination(proof: _ModelProof, row: Sequence[Sym], parameters: Sequence[str]) -> Expression:
    """na + bΣx"""

    def term(total: Sym, parameter: str) -> Expression:
        constant, name = total.as_independent(proof.sums.count, *proof.sums.summands, as_Add=False)
        factors: list[Expression] = (
            [_COUNT, Name(parameter)] if name == proof.sums.count else [Name(parameter), proof.written(name)]
        )
        return proof.with_factor(constant, multiplied(factors))

    combination = term(row[0], parameters[0])
    for total, parameter in zip(row[1:], parameters[1:], strict=True):
        negative = total.could_extract_minus_sign()
        combination = Binary(
            "-" if negative else "+", combination, term(-total if negative else total, parameter)
        )
    return combination


def _concluded_dependent(proof: Proof, terms: Sequence[Sym], parameters: Sequence[str]) -> bool:
    """Says so if the curve's derivatives are dependent whatever the data, as are 1, x and x − 3."""
    rows = [multiplied_out(sympy.expand_power_exp(term), INDEX) for term in terms]
    parts = dict.fromkeys(part for row in rows for part in row)
    _, independent = sympy.Matrix([[row.get(part, 0) for row in rows] for part in parts]).rref(
        proof.sums.vanishes
    )
    spare = [name for place, name in enumerate(parameters) if place not in independent]
    if spare:
        proof.conclude(
            "A change in {name} can be undone by the other parameters, so no data can give these a single solution.",
            name=variable(spare[0]),
        )
    return bool(spare)


def _solve(proof: _ModelProof, matrix: Sym, totals: Sym, parameters: Sequence[str]) -> None:
    """By Cramer's rule, checked by putting the formulas that are shown into the normal equations."""

    def determinant(of: Sym) -> tuple[Sym, Sym]:
        """A constant, and a polynomial in the sums."""
        sums = (proof.sums.count, *proof.sums.summands)
        terms = multiplied_out(of.det("laplace"), *sums)
        whole = sympy.factor_terms(sympy.Add(*(part * factor for part, factor in terms.items())))
        constant, rest = whole.as_independent(*sums, as_Add=False)
        return (sign * constant, sign * rest) if rest.is_Add and constant.is_positive else (constant, rest)

    sign = -1 if sympy.Mul(*matrix.diagonal()).could_extract_minus_sign() else 1
    scale, polynomial = determinant(matrix)
    below = proof.written(polynomial)
    proof.say(
        "Solving them, provided that the denominator is not 0:"
        if parameters[1:]
        else "So, provided that the denominator is not 0:"
        if polynomial != proof.sums.count
        else "So:"
    )
    if len(parameters) == MOST_SOLVED:
        proof.define((_DETERMINANT, below))
        below = _DETERMINANT
    formulas = []
    for place in range(len(parameters)):
        replaced = matrix.copy()
        replaced[:, place] = totals
        content, top = determinant(replaced)
        up, down = sympy.fraction(content / scale)
        above = proof.with_factor(up, proof.written(top))
        formulas.append(Binary("/", above, proof.with_factor(down, below)))
    solution = [proof.value(each) for each in formulas]
    sides = (sum(map(operator.mul, row, solution)) for row in matrix.tolist())
    if not all(map(proof.sums.vanishes, map(operator.sub, sides, totals))):
        raise ProofError("SymPy does not confirm that the formulas solve the normal equations")
    for name, value, written in zip(parameters, solution, formulas, strict=True):
        proof.values[name] = value
        proof.result((Name(name), written))


def write_normal_equations(
    page: Page, response: Expression, curve: Expression, parameters: Sequence[str]
) -> None:
    """In symbols, in the page's present section. A model that `model_proof` refuses gets nothing."""
    with suppress(InputError):
        for block in model_proof(response, curve, parameters).blocks:
            page.add(block)
