"""A model: a formula such as y ~ x*group, or an equation with parameters such as y = a e^(bx)."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symreg.core.errors import InputError
from symreg.core.expressions import Call, Constant, Expression, Name, names_in
from symreg.reading.expressions import Parser, read_equation

MOST_TERMS = 200

# The factors of one term: (x,) or, for an interaction, (x, group). C(name) is Call("category", (Name,)).
Term = tuple[Expression, ...]


@dataclass(frozen=True)
class FormulaModel:
    responses: tuple[Expression, ...]
    terms: tuple[Term, ...]  # main effects before interactions, each in the order written
    intercept: bool


@dataclass(frozen=True)
class EquationModel:
    response: Expression
    curve: Expression
    parameters: tuple[str, ...]  # every name that is not a column, in the order written


def read_model(source: str, columns: Sequence[str]) -> FormulaModel | EquationModel:
    """Every `Name` in the result is one of `columns`, spelled as it is there, or a parameter."""
    if "~" in source:
        return _read_formula(source, columns)
    response, curve = read_equation(source, columns)
    _require_columns([response], columns)
    return EquationModel(response, curve, tuple(name for name in names_in(curve) if name not in columns))


def _require_columns(expressions: Sequence[Expression], columns: Sequence[str]) -> None:
    for name in (name for expression in expressions for name in names_in(expression)):
        if name not in columns:
            raise InputError(f"There is no column {name!r}. The columns are {', '.join(columns)}.")


def _read_formula(source: str, columns: Sequence[str]) -> FormulaModel:
    parser = Parser(source, columns, "the model")
    responses = [parser.power()]
    while parser.take("+"):
        responses.append(parser.power())
    parser.expect("~")
    used = {name for response in responses for name in names_in(response)}
    one, zero = (Constant(Fraction(1)),), (Constant(Fraction(0)),)

    def factor() -> list[Term]:
        if parser.take("."):
            return [(Name(name),) for name in columns if name not in used]
        if parser.take("("):
            inner = terms([])
            parser.expect(")")
            return inner
        if parser.next[:2] == ("function", "C") and parser.take("function"):
            return [(Call("category", (parser.atom(),)),)]
        return [(parser.power(),)]

    def crossed(left: list[Term], right: list[Term]) -> list[Term]:
        if len(left) * len(right) > MOST_TERMS:
            raise InputError(f"The model has more than the limit of {MOST_TERMS} terms.")
        return [tuple(dict.fromkeys(a + b)) for b in right for a in left]

    def interaction() -> list[Term]:
        found = factor()
        while parser.take(":"):
            found = crossed(found, factor())
        return found

    def product() -> list[Term]:
        found = interaction()
        while parser.take("*"):
            right = interaction()
            found = found + right + crossed(found, right)
        return found

    def terms(found: list[Term]) -> list[Term]:
        sign = parser.take("+", "-")
        while True:
            new = product()
            if new == [zero]:
                found = [term for term in found if term != one]
            elif sign and sign.kind == "-":
                found = [term for term in found if set(term) not in map(set, new)]
            else:
                found += [term for term in dict.fromkeys(new) if set(term) not in map(set, found)]
            if not (sign := parser.take("+", "-")):
                return found

    chosen = terms([one])
    parser.expect("end")
    _require_columns([*responses, *(factor for term in chosen for factor in term)], columns)
    return FormulaModel(
        tuple(responses), tuple(sorted((t for t in chosen if t != one), key=len)), one in chosen
    )
