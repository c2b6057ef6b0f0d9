"""The normal equations of a user's own equation, derived by SymPy, with their solution where it is short."""

import math
from collections.abc import Sequence
from contextlib import suppress

import sympy
from sympy.codegen.cfunctions import log2, log10
from sympy.core.function import AppliedUndef

from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Call, Constant, Expression, Name, children, formula, names_in
from symreg.core.markup import listed
from symreg.core.maths import SIGMA, Binding, Fence, Math, Row, variable
from symreg.core.page import Page
from symreg.core.proofs import Proof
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
        linear = not any(value.diff(name).has(*summands) for name in summands)
        if not linear or value.xreplace(dict.fromkeys(summands, sympy.S.Zero)) != 0:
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
    constants, parts = zip(*(term.as_coeff_Mul() for term in terms), strict=True)
    zeros = [Call("sum", (proof.with_factor(part, residual),)) for part in parts]
    for name, constant, zero in zip(parameters, constants, zeros, strict=True):
        proof.step((Call("d", (_SSE, Name(name))), Binary("*", proof.written(-2 * constant), zero)))
    if any(term.has(*unknowns) for term in terms):
        proof.conclude(
            "Setting each derivative to 0 gives the normal equations. They are not linear in {names}, "
            "so they are solved by iteration.",
            names=names,
        )
        return proof
    known = proof.value(response) - proof.value(curve).xreplace(dict.fromkeys(unknowns, sympy.S.Zero))
    matrix = sympy.Matrix([[proof.sums.total(part * term) for term in terms] for part in parts])
    totals = sympy.Matrix([proof.sums.total(part * known) for part in parts])
    proof.say("Setting each derivative to 0 and summing term by term gives the normal equations:")
    for row, zero in enumerate(zeros):
        proof.equation(proof.written(totals[row]), _combination(proof, matrix.row(row), parameters), zero)
    if _dependent(terms):
        proof.conclude(
            "One term is a combination of the others, so no data can give these a single solution."
        )
    elif len(parameters) > MOST_SOLVED:
        proof.say(
            "In matrix form these are $X′X b = X′y$, with solution $b = (X′X)^{-1} X′y$ if the inverse exists."
        )
    else:
        _solve(proof, matrix, totals, parameters, math.prod(constants))
    return proof


def _combination(proof: _ModelProof, row: Sequence[Sym], parameters: Sequence[str]) -> Expression:
    """na + bΣx"""

    def term(total: Sym, parameter: str) -> Expression:
        constant, name = total.as_independent(proof.sums.count, *proof.sums.summands, as_Add=False)
        factors = (
            [_COUNT, Name(parameter)] if name == proof.sums.count else [Name(parameter), proof.written(name)]
        )
        return multiplied([proof.written(constant)] * (constant != 1) + factors)

    combination = term(row[0], parameters[0])
    for total, parameter in zip(row[1:], parameters[1:], strict=True):
        negative = total.could_extract_minus_sign()
        combination = Binary(
            "-" if negative else "+", combination, term(-total if negative else total, parameter)
        )
    return combination


def _dependent(terms: Sequence[Sym]) -> bool:
    """Whether the terms are dependent whatever the data, as are 1, x and x − 3."""
    expanded = [sympy.expand(term).as_coefficients_dict() for term in terms]
    parts = list({part for term in expanded for part in term})
    return bool(
        sympy.Matrix([[term.get(part, 0) for part in parts] for term in expanded]).rank() < len(terms)
    )


def _solve(proof: _ModelProof, matrix: Sym, totals: Sym, parameters: Sequence[str], scale: Sym) -> None:
    unknowns = [proof.value(Name(name)) for name in parameters]
    solution = proof.sums.solve(list(matrix * sympy.Matrix(unknowns) - totals), unknowns)
    determinant = sympy.expand(matrix.det(method="laplace") / scale)
    below = proof.written(determinant)
    proof.say("Solving them, provided that the denominator is not 0:" if parameters[1:] else "So:")
    if len(parameters) == MOST_SOLVED:
        proof.define((_DETERMINANT, below))
        below = _DETERMINANT
    for name, value in zip(parameters, solution, strict=True):
        proof.values[name] = value
        proof.result((Name(name), Binary("/", proof.written(sympy.cancel(value * determinant)), below)))


def write_normal_equations(
    page: Page, response: Expression, curve: Expression, parameters: Sequence[str]
) -> None:
    """In symbols, in the page's present section. A model that `model_proof` refuses gets nothing."""
    with suppress(InputError):
        for block in model_proof(response, curve, parameters).blocks:
            page.add(block)
