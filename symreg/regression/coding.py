"""Coded variables: a line is fitted to x and y, and then put back into the question's own variables."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction

from symreg.core.blocks import Equation
from symreg.core.columns import Column
from symreg.core.errors import InputError, UndefinedError
from symreg.core.evaluation import evaluate
from symreg.core.expressions import Binary, Call, Constant, Expression, Name, Negative, formula, names_in
from symreg.core.layout import lay_out, raised, times
from symreg.core.markup import listed, maths
from symreg.core.maths import Math, variable
from symreg.core.numbers import Number
from symreg.core.page import ALWAYS, Page
from symreg.core.sheets import Sheet, define
from symreg.reading.expressions import read_equation
from symreg.regression.inference import combination
from symreg.regression.rearranging import isolate

_BASES = {"ln": "exp(power)", "log10": "10^power", "log2": "2^power"}


@dataclass(frozen=True)
class Code:
    """coded = (inner − origin)/unit, where inner is the original variable or a function of it, such as ln(t)."""

    coded: str  # x or y
    original: str
    written: Expression  # the right side as typed
    inner: Expression
    origin: Number
    unit: Number

    def applied(self, value: Column | Number) -> Column | Number:
        try:
            return evaluate(self.written, lambda _: value)
        except (UndefinedError, ZeroDivisionError):
            raise InputError(f"--code: {self.coded} has no value for this {self.original}.") from None

    def of(self, key: str) -> Expression:
        """The code as a formula in `key`."""
        return formula(self.written, **{self.original: key})

    def undone(self, key: str) -> Expression | None:
        """The original variable from the coded value in `key`, unless two values could have given it."""
        ways = isolate(self.of("original"), Name(key), "original")
        return ways[0] if len(ways) == 1 else None


def read_codes(typed: object, columns: Collection[str] = ()) -> dict[str, Code]:
    """The codes of x and y, from "x = (year - 2007)/2" or several such. `columns` are the data's names."""
    items = typed if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]
    lines = [line for item in items for line in str(item).replace(";", "\n").splitlines() if line.strip()]
    codes: dict[str, Code] = {}
    for line in lines:
        code = _read_code(line, columns)
        if codes.setdefault(code.coded, code) is not code:
            raise InputError(f"--code gives {code.coded} twice. Give one code for x and one for y.")
    return codes


def _read_code(line: str, columns: Collection[str]) -> Code:
    left, right = read_equation(line, columns, "--code")
    names = names_in(right)
    coded = left.key.lower() if isinstance(left, Name) else ""
    if coded in ("u", "v") and len(names) == 1:
        coded = names[0].lower() if names[0].lower() in ("x", "y") else {"u": "x", "v": "y"}[coded]
    if coded not in ("x", "y") or len(names) != 1:
        raise InputError(
            f"--code {line!r}: put x or y on the left and one original variable on the right, "
            'as in "x = (year - 2007)/2" or "y = log10(price)".'
        )
    try:
        inner, scale, shift = _straight_part(right)
        return Code(coded, names[0], right, inner, -shift / scale, 1 / scale)
    except (UndefinedError, ZeroDivisionError):
        raise InputError(f"--code {line!r} cannot be undone: it multiplies or divides by 0.") from None


def _straight_part(expression: Expression) -> tuple[Expression, Number, Number]:
    """(inner, scale, shift), with expression = scale·inner + shift."""
    if isinstance(expression, Negative):
        inner, scale, shift = _straight_part(expression.operand)
        return inner, -scale, -shift
    if isinstance(expression, Binary) and expression.operator != "^":
        operator, left, right = expression.operator, expression.left, expression.right
        on_left = not names_in(right)
        if on_left or (not names_in(left) and operator != "/"):
            inner, scale, shift = _straight_part(left if on_left else right)
            number = evaluate(right if on_left else left, lambda _: Fraction(0))
            assert not isinstance(number, Column)
            if operator in "*/":
                factor = number if operator == "*" else 1 / number
                return inner, scale * factor, shift * factor
            if operator == "+":
                return inner, scale, shift + number
            return (inner, scale, shift - number) if on_left else (inner, -scale, number - shift)
    return expression, Fraction(1), Fraction(0)


def _name(codes: Mapping[str, Code], coded: str) -> Math:
    """The original variable. One that shares its letter with a coded one is written as a capital."""
    name = codes[coded].original if coded in codes else coded
    return variable(name.upper() if coded in codes and name in ("x", "y") else name)


def _laid_out(codes: Mapping[str, Code], coded: str, expression: Expression) -> Math:
    return lay_out(expression, lambda part: _name(codes, coded) if isinstance(part, Name) else None)


def _inner(codes: Mapping[str, Code], coded: str) -> Math:
    return _laid_out(codes, coded, codes[coded].inner) if coded in codes else variable(coded)


def _scaled(expression: Expression, top: Number, bottom: Number = Fraction(1)) -> Expression:
    product = expression if top == 1 else Binary("*", Constant(top), expression)
    return product if bottom == 1 else Binary("/", product, Constant(bottom))


def _shifted(expression: Expression, by: Number) -> Expression:
    return Binary("+" if by > 0 else "-", expression, Constant(abs(by))) if by else expression


def decoding(codes: Mapping[str, Code], predicting: bool = False) -> Sheet:
    """`b1_decoded` and `b0_decoded`, from `b1` and `b0`.

    With `predicting` it also has `x0` from `x0_decoded`, which is to be given, and `y_hat_decoded` from `y_hat`.
    """
    one, zero = Fraction(1), Fraction(0)
    x_origin, x_unit = (codes["x"].origin, codes["x"].unit) if "x" in codes else (zero, one)
    y_origin, y_unit = (codes["y"].origin, codes["y"].unit) if "y" in codes else (zero, one)
    intercept = _shifted(_scaled(Name("b0"), y_unit), y_origin)
    if x_origin:
        intercept = Binary(
            "-" if x_origin > 0 else "+", intercept, _scaled(Name("b1_decoded"), abs(x_origin))
        )
    quantities = [
        define(
            "b1_decoded", '"slope"', "slope in the original variables", _scaled(Name("b1"), y_unit, x_unit)
        ),
        define("b0_decoded", '"intercept"', "intercept in the original variables", intercept),
    ]
    if predicting:
        x0 = codes["x"].of("x0_decoded") if "x" in codes else Name("x0_decoded")
        y_hat = codes["y"].undone("y_hat") if "y" in codes else Name("y_hat")
        predicted = maths('"predicted" ~ {y}', y=_name(codes, "y"))
        quantities += [
            define("x0_decoded", _name(codes, "x"), "original value to predict at", reported=False),
            define("x0", "x_0", "value of x to predict at", x0, reported=False),
            define("y_hat_decoded", predicted, "predicted value in the original variable", y_hat),
        ]
    return Sheet(*quantities)


def write_codes(page: Page, codes: Mapping[str, Code]) -> None:
    stated = [
        maths("{a} = {b}", a=variable(key), b=_laid_out(codes, key, c.written)) for key, c in codes.items()
    ]
    page.say(
        "The working is in the coded {what} {codes}.",
        ALWAYS,
        what="variable" + "s" * (len(codes) > 1),
        codes=listed([*stated]),
    )


def write_decoding(page: Page, codes: Mapping[str, Code]) -> None:
    """The section that gives the line, and any prediction, in the original variables."""
    work = page.work
    page.section("In the original variables")
    if work.defined("b0_decoded", "b1_decoded"):
        x, y = (_laid_out(codes, key, codes[key].written) if key in codes else variable(key) for key in "xy")
        line, exact = combination([(work.number("b0"), None), (work.number("b1"), x)], page.style)
        page.add(
            Equation(y, (("=" if exact else "≈", line),), ("the codes put into the line",)), "b0_decoded"
        )
    page.work_out("b1_decoded", "b0_decoded")
    if work.defined("b0_decoded", "b1_decoded"):
        terms = [(work.number("b0_decoded"), None), (work.number("b1_decoded"), _inner(codes, "x"))]
        line, exact = combination(terms, page.style)
        page.add(Equation(_inner(codes, "y"), (("=" if exact else "≈", line),)), "b0_decoded")
        _write_without_logs(page, codes)
    page.work_out("y_hat_decoded")


def _logarithm(code: Code | None) -> str | None:
    inner = code.inner if code else None
    plain = isinstance(inner, Call) and inner.function in _BASES and isinstance(inner.arguments[0], Name)
    return inner.function if plain and isinstance(inner, Call) else None


def _write_without_logs(page: Page, codes: Mapping[str, Code]) -> None:
    """A line in log y is y = A·Bˣ, and a line in both logs is y = A·xᵇ."""
    if (logarithm := _logarithm(codes.get("y"))) is None or not page.wants("b0_decoded"):
        return
    factor, base = (formula(_BASES[logarithm], power=key) for key in ("b0_decoded", "b1_decoded"))
    shown = {"A": factor}
    if _logarithm(codes.get("x")) == logarithm:
        power = raised(_name(codes, "x"), page.number("b1_decoded"))
    else:
        shown["B"] = base
    values = {letter: page.work.evaluate(tree) for letter, tree in shown.items()}
    numbers = {letter: page.number(value) for letter, value in values.items() if isinstance(value, Number)}
    if len(numbers) < len(shown):
        return
    for letter, tree in shown.items():
        page.add(page.line(tree, letter), "b0_decoded")
    if "B" in numbers:
        power = raised(numbers["B"], _inner(codes, "x"))
    page.add(Equation(_name(codes, "y"), (("≈", times(numbers["A"], power)),)), "b0_decoded")
