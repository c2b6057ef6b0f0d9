"""A model: a formula such as y ~ x*group, or an equation with parameters such as y = a e^(bx)."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symreg.core.errors import InputError
from symreg.core.expressions import Binary, Call, Constant, Expression, Name, names_in
from symreg.reading.expressions import Parser
from symreg.reading.names import find_name, folded, listed, meant, resembling
from symreg.reading.numbers import quoted
from symreg.reading.tokens import FUNCTION_NAMES, Token

MOST_TERMS = 200

# The factors of one term: (x,) or, for an interaction, (x, group). C(name) is Call("category", (Name,)).
Term = tuple[Expression, ...]

_ONE, _ZERO = (Constant(Fraction(1)),), (Constant(Fraction(0)),)
_ERROR_TERM = re.compile(r"(?:(ε|epsilon|error)|e|u)(?:_?[it])?")
_NAME = r"\s*+([^()|=]{1,80}?)\s*+"
_EXPECTATION = re.compile(rf"\s*E ?[(\[]{_NAME}(?:\|[^()=]{{1,200}})?[)\]]\s*(?==)")
_FUNCTION_OF = re.compile(rf"{_NAME}(?:\({_NAME}\)|['′])\s*(?==)")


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


def read_model(
    source: str, columns: Sequence[str], variables: Sequence[str] | None = None
) -> FormulaModel | EquationModel:
    """Every `Name` in the result is one of `columns`, spelled as it is there, or a parameter.

    The . of "y ~ ." stands for `variables`, which are all the columns unless given.
    """
    source = _without_ornament(source, columns)
    parser = Parser(source, columns, "the model")
    kinds = {token.kind for token in parser.tokens}
    if "~" in kinds:
        _require_columns(source, parser.tokens, columns)
        return _Formula(parser, columns, columns if variables is None else variables).read()
    if "=" not in kinds:
        raise InputError(
            f'The model {quoted(source)} has no ~ or =. Write one such as "y ~ x" or "y = a + bx".'
        )
    equals = next(place for place, token in enumerate(parser.tokens) if token.kind == "=")
    left = parser.tokens[: equals + 1]
    names = {token.text for token in left if token.kind == "name"}
    if names & set(columns) and (
        letters := [name for name in names - {*columns, "e", "π"} if len(name) == 1]
    ):
        raise InputError(
            f"There is no column {quoted(min(letters))}. If it is a parameter, it belongs on the right:"
            ' write p*v^g = k as "p = k/v^g".'
        )
    _require_columns(source, left, columns)
    return _equation(parser, columns)


def _without_ornament(source: str, columns: Sequence[str]) -> str:
    """E(y|x), y(x) and y′ on the left are y, and "y on x" is y ~ x. Spaces keep each character in its place."""
    if not re.search("[=~∼]", source):
        return re.sub(r" (?:on|vs) ", " ~  ", source, count=1)
    if "~" not in source:
        source = source.rstrip().removesuffix(".")
    left = _EXPECTATION.match(source) or _FUNCTION_OF.match(source)
    if not left or meant(left[0].strip(), columns) or left[1].lower() in FUNCTION_NAMES:
        return source
    if left.re is _FUNCTION_OF and left[2] and not meant(left[2], columns):
        return source
    name = "y" if left[1] == "f" and "f" not in columns else left[1]
    return name.ljust(left.end()) + source[left.end() :] if meant(name, columns) else source


def _require_columns(source: str, tokens: Sequence[Token], columns: Sequence[str]) -> None:
    """Words side by side are reported together, since they may be one misspelt name."""
    for place, token in enumerate(tokens):
        if token.kind == "name" and token.text not in (*columns, "e", "pi", "π"):
            start, end = place, place
            while start and tokens[start - 1].kind == "name":
                start -= 1
            while tokens[end].kind == "name":
                end += 1
            phrase = source[tokens[start].position : tokens[end].position].strip(" `\"'“”")
            find_name(phrase, columns, place=f" (character {tokens[start].position + 1} of the model)")
            find_name(token.text, columns)


def _equation(parser: Parser, columns: Sequence[str]) -> EquationModel:
    response, curve = parser.equation()
    _only_columns([response], columns)
    if not names_in(response):
        parser.refuse("its left side must be the response, as in y = a + bx", parser.tokens[0])
    match curve:
        case Binary("+", rest, Name(last)) if last not in columns and (error := _ERROR_TERM.fullmatch(last)):
            # In ax² + bx + e, the e is the constant.
            curve = rest if error[1] or len(last) > 1 or _has_constant(rest, columns) else curve
    parameters = tuple(name for name in names_in(curve) if name not in columns)
    for name in parameters:
        if near := _misspelt(name, columns):
            token = next(token for token in parser.tokens if token.text == name)
            parser.refuse(
                f"there is no column {quoted(name)}. Did you mean {listed(near, 'or')}?"
                " If it is a parameter, call it something less like a column",
                token,
            )
    if not parameters:
        raise InputError(
            "The equation has no parameters to estimate: all its names are columns."
            ' Write one such as "y = a + bx", or a formula such as "y ~ x".'
        )
    lone_constant = len(parameters) == 1 and not any(parameters[0].find(name) > 0 for name in columns)
    if len(parameters) == len(names_in(curve)) and not lone_constant:
        kind = "all be parameters" if parameters[1:] else "be a parameter"
        raise InputError(
            f"The right side of the model uses no column: {listed(parameters)} would {kind}."
            f" The columns are {listed(columns)}."
        )
    return EquationModel(response, curve, parameters)


def _has_constant(curve: Expression, columns: Sequence[str]) -> bool:
    if isinstance(curve, Binary) and curve.operator in "+-":
        return _has_constant(curve.left, columns) or _has_constant(curve.right, columns)
    return isinstance(curve, Name) and names_in(curve)[0] not in columns


def _only_columns(expressions: Iterable[Expression], columns: Sequence[str]) -> None:
    for name in (name for expression in expressions for name in names_in(expression)):
        if name not in columns:
            raise InputError(f"There is no column {quoted(name)}. The columns are {listed(columns)}.")


def _misspelt(name: str, columns: Sequence[str]) -> list[str]:
    """The columns that a supposed parameter is too like. x0 and b_speed are named after theirs on purpose."""
    if lost_power := [c for c in columns if re.fullmatch(rf"\w\d?{re.escape(c)}[2-9]", name)]:
        return [f"{name[: -len(column) - 1]}*{column}^{name[-1]}" for column in lost_power]
    if numbered := re.fullmatch(r"(?:[a-d]\d*(?=\D))?(\D+)[1-9]\d*", name):
        series = [column for column in columns if re.fullmatch(rf"{re.escape(numbered[1])}\d+", column)]
        if len(series) > 1:
            return series[:3]
    if len(name) < 3:
        return []
    namesake = folded(re.sub(r"^[^_]{1,5}_|_?(?:0|max|min|inf)$", "", name, count=1))
    return [c for c in resembling(name, columns, 0.72) if len(c) > 2 and folded(c) != namesake]


class _Formula:
    """R's notation, except that x^2 is the square of x."""

    def __init__(self, parser: Parser, columns: Sequence[str], variables: Sequence[str]) -> None:
        self._parser, self._columns, self._others = parser, columns, variables

    def read(self) -> FormulaModel:
        parser = self._parser
        responses = [parser.product()]
        while parser.take("+"):
            responses.append(parser.product())
        if parser.next.kind == "-":
            parser.refuse("put a difference in brackets, as in (y - x) ~ z")
        if not all(map(names_in, responses)):
            parser.refuse("its left side must be the response, as in y ~ x", parser.tokens[0])
        parser.expect("~")
        used = {name for response in responses for name in names_in(response)}
        self._others = [name for name in self._others if name not in used]
        chosen = self._sum([_ONE])
        parser.expect("end")
        _only_columns([*responses, *(factor for term in chosen for factor in term)], self._columns)
        terms = sorted((term for term in chosen if term != _ONE), key=len)
        return FormulaModel(tuple(dict.fromkeys(responses)), tuple(terms), _ONE in chosen)

    def _distinct(self, terms: Iterable[Term]) -> list[Term]:
        found: dict[frozenset[Expression], Term] = {}
        for term in terms:
            found.setdefault(frozenset(term), term)
            if len(found) > MOST_TERMS + (frozenset(_ONE) in found):
                raise InputError(f"The model has more than the limit of {MOST_TERMS} terms. Use fewer.")
        return list(found.values())

    def _sum(self, found: list[Term]) -> list[Term]:
        outermost = bool(found)
        sign = self._parser.take("+", "-")
        while True:
            start = self._parser.next
            new, minus = self._product(), bool(sign and sign.kind == "-")
            if any(not names_in(factor) for term in new for factor in term) and not (
                outermost and new in ([_ONE], [_ZERO])
            ):
                self._parser.refuse(
                    "a number is not a term. Put arithmetic inside I( ), as in I(2*x) or I((x - 3)^2)", start
                )
            if new == [_ZERO]:
                new, minus = [_ONE], not minus
            removed = set(map(frozenset, new))
            found = (
                [t for t in found if frozenset(t) not in removed] if minus else self._distinct(found + new)
            )
            if not (sign := self._parser.take("+", "-")):
                return found

    def _crossed(self, left: list[Term], right: list[Term]) -> list[Term]:
        return self._distinct(tuple(dict.fromkeys(a + b)) for a in left for b in right)

    def _product(self) -> list[Term]:
        found = self._interaction()
        while self._parser.take("*"):
            right = self._interaction()
            found = self._distinct(found + right + self._crossed(found, right))
        if self._parser.next.kind == "/":
            self._parser.refuse("put a quotient inside I( ), as in I(x/z)")
        if self._parser.next.kind in ("name", "function", "("):
            self._parser.refuse(
                "join terms with +, and put arithmetic inside I( ). An equation takes = in place of ~"
            )
        return found

    def _interaction(self) -> list[Term]:
        found = self._factor()
        while self._parser.take(":"):
            found = self._crossed(found, self._factor())
        return found

    def _factor(self) -> list[Term]:
        parser = self._parser
        if parser.take("."):
            return self._raised(self._distinct((Name(name),) for name in self._others))
        if parser.take("("):
            parser.descend()
            inner = self._sum([])
            parser.expect(")")
            parser.descend(-1)
            return self._raised(inner)
        if parser.next[:2] == ("function", "C") and parser.take("function"):
            if not isinstance(column := parser.atom(), Name):
                parser.refuse("C( ) takes the name of one column")
            return [(Call("category", (column,)),)]
        factor = parser.power()
        if isinstance(factor, Constant) and parser.take("/"):  # 1/x
            factor = parser.binary("/", factor, parser.power())
        return [(factor,)]

    def _raised(self, terms: list[Term]) -> list[Term]:
        """(a + b + c)^2 is each of them and each pair."""
        if not (sign := self._parser.take("^")):
            return terms
        match self._parser.atom():
            case Constant(Fraction() as order) if order.denominator == 1 and order >= 1 and len(terms) > 1:
                found = terms
                for _ in range(min(order.numerator, 8) - 1):
                    found = self._distinct(found + self._crossed(terms, found))
                return found
        self._parser.refuse("put this power inside I( ), as in I((x - z)^2)", sign)
