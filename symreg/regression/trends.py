"""A fit in coded variables: choosing a code for the years, and decoding whatever was fitted."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import comb

from symreg.core.blocks import Equation
from symreg.core.columns import LONG, Column
from symreg.core.expressions import Binary, Constant, Expression, Name, added, substitute
from symreg.core.layout import lay_out
from symreg.core.markup import maths
from symreg.core.maths import Math, variable
from symreg.core.matrices import Vector
from symreg.core.numbers import Number, as_fraction
from symreg.core.page import Page
from symreg.core.sheets import Sheet, define
from symreg.core.work import Given
from symreg.reading.frames import Selection
from symreg.regression import coding
from symreg.regression.coding import Code
from symreg.regression.inference import combination, digits_to_predict, predicted
from symreg.regression.linear.design import Design
from symreg.regression.linear.naming import Naming
from symreg.regression.pieces import Piece


def centring(name: str, column: Column) -> Code:
    """Evenly spaced values become …, −1, 0, 1, … or, if they are even in number, …, −3, −1, 1, 3, …

    Other values only have a middle one taken away.
    """
    unit: Number = Fraction(1)
    if len(column) > LONG:
        origin: Number = Fraction(round(as_fraction(column.total() / len(column))))
    else:
        values = sorted(set(column))
        steps = {after - before for before, after in pairwise(values)}
        origin = values[len(values) // 2]
        if len(steps) == 1:
            origin, unit = (values[0] + values[-1]) / 2, steps.pop() / (2 - len(values) % 2)
    written: Expression = Name(name)
    if origin:
        written = Binary("-" if origin > 0 else "+", written, Constant(abs(origin)))
    written = written if unit == 1 else Binary("/", written, Constant(unit))
    return Code("x", name, written, Name(name), origin, unit, "u" if name == "x" else "x", name)


def codes_piece(codes: Mapping[str, Code], data: Selection, originals: Mapping[str, Column]) -> Piece:
    """The opening of a coded solution: each code, and its values beside the original ones."""
    sheet, given = Sheet(), dict[str, Given]()
    for letter, code in codes.items():
        pair = (f"{letter}_original", code.symbol), (f"{letter}_coded", variable(letter))
        sheet = Sheet(sheet, *(define(key, symbol, "column of data", reported=False) for key, symbol in pair))
        given |= {pair[0][0]: originals[letter], pair[1][0]: data.numbers[letter]}

    def write(page: Page) -> None:
        page.section("Coding")
        coding.write_codes(page, codes)
        page.worksheet(list(sheet), "", untotalled=list(sheet))

    return Piece(write, sheet, given)


def origin_piece(design: Design, codes: Mapping[str, Code], model: str) -> Piece:
    """Only an intercept, or a level for each group, can take up a shift of origin."""
    shifted = any(
        code.origin for code in coding.used_by(codes, design.response, design.predictor_names).values()
    )

    def write(page: Page) -> None:
        if shifted and not design.centred and not design.category_names:
            page.caution(
                "The {model} has no intercept and --code moves the origin, so it is not the same model as it "
                "would be in the original variables.",
                model=model,
            )

    return Piece(write)


def decoded_line(codes: Mapping[str, Code], x_name: str, y_name: str, both_lines: bool) -> Piece:
    """The way back from a straight line in the coded variables."""
    x, y = coding.both(codes, x_name, y_name)

    def write(page: Page) -> None:
        page.section("In the original variables")
        coding.write_decoded_line(page, x, y)
        if both_lines or page.find:
            page.section("The line of {x} on {y} in the original variables", x=x.symbol, y=y.symbol)
            coding.write_decoded_line(page, y, x, ("a_xy", "b_xy"))

    return Piece(write, Sheet(coding.decoding(codes), coding.other_line_decoding(codes)))


def _is_polynomial(design: Design) -> bool:
    """In one variable, with every power in order."""
    if len(design.variables) != 1 or not isinstance(design.variables[0], Name) or design.offset:
        return False
    wanted = [(), *(((design.variables[0], power),) for power in range(1, len(design.regressors)))]
    return [each.powers for each in design.regressors] == wanted


def _expanded(design: Design, x: Code, y: Code) -> Sheet:
    """Each coefficient of Σb((t − origin)/unit)^j once it is multiplied out, by the binomial theorem."""
    coefficients = Naming(design).coefficients
    quantities = []
    for power, each in enumerate(coefficients):
        terms = []
        for higher in range(power, len(coefficients) if x.origin else power + 1):
            term: Expression = Name(coefficients[higher].key)
            if (ways := comb(higher, power)) > 1:
                term = Binary("*", Constant(Fraction(ways)), term)
            if higher > power:
                term = Binary("*", term, _power(-x.origin, higher - power))
            terms.append(Binary("/", term, _power(x.unit, higher)) if higher and x.unit != 1 else term)
        value = added(terms) if y.unit == 1 else Binary("*", Constant(y.unit), added(terms))
        value = Binary("+", Constant(y.origin), value) if y.origin and not power else value
        symbol = maths("{b} ′", b=each.symbol)
        quantities.append(
            define(f"{each.key}_decoded", symbol, "coefficient in the original variables", value)
        )
    return Sheet(*quantities)


def _power(base: Number, exponent: int) -> Expression:
    return Constant(base) if exponent == 1 else Binary("^", Constant(base), Constant(Fraction(exponent)))


def decoding_piece(design: Design, codes: Mapping[str, Code]) -> Piece:
    """A polynomial is multiplied out in the original variables; any other model has its codes put in."""
    x, y = coding.both(codes)
    plain = design.response == Name(y.letter) or y not in codes.values()
    coefficients = _expanded(design, x, y) if _is_polynomial(design) and plain else Sheet()

    def put_in(expression: Expression, inner: bool = False) -> Math:
        swaps = {coded: code.inner if inner else code.written for coded, code in codes.items()}
        names = {code.original: code.symbol for code in codes.values()}
        return lay_out(
            substitute(expression, swaps),
            lambda part: names.get(part.key) if isinstance(part, Name) else None,
        )

    def terms(values: Vector, inner: bool = False) -> list[tuple[Number, Math | None]]:
        pairs = zip(values, design.regressors, strict=True)
        return [(b, put_in(each.numeric_part, inner) if each.powers else None) for b, each in pairs]

    def write(page: Page) -> None:
        page.section("In the original variables")
        if not design.fit.dependencies and not design.category_names:
            extra = digits_to_predict(design.fit.solution, design.products, page.style)
            right, exact = combination(terms(design.fit.solution), page.style, extra)
            page.add(
                Equation(
                    predicted(put_in(design.target)), (("=" if exact else "≈", right),), ("the codes put in",)
                )
            )
        page.work_out(*coefficients)
        if coefficients and page.work.defined(*coefficients) and page.wants(""):
            page.add(multiplied_out(page))

    def multiplied_out(page: Page) -> Equation:
        """In the original variable the terms nearly cancel, so the coefficients need many more digits."""
        numbers = dict(design.data.numbers)
        numbers |= {coded: numbers[coded] * code.unit + code.origin for coded, code in codes.items()}
        original = replace(design, data=replace(design.data, numbers=numbers))
        b = [page.work.number(key) for key in coefficients]
        right, exact = combination(
            terms(b, True), page.style, digits_to_predict(b, original.products, page.style)
        )
        return Equation(predicted(put_in(design.response, True)), (("=" if exact else "≈", right),))

    return Piece(write, coefficients)
