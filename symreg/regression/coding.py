"""Coded variables: a line is fitted to x and y, and then put back into the question's own variables."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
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
from symreg.core.numerals import Style
from symreg.core.page import ALWAYS, Page
from symreg.core.sheets import Sheet, define
from symreg.reading.expressions import read_equation
from symreg.regression.inference import combination, fewest_digits, predicted
from symreg.regression.rearranging import isolate

_BASES = {"ln": "exp(power)", "log10": "10^power", "log2": "2^power"}
_SLIP = Fraction(1, 2000)  # the share by which a printed line may miss its own fitted values


@dataclass(frozen=True)
class Code:
    """coded = (inner − origin)/unit, where inner is the original variable or a function of it, such as ln(t)."""

    coded: str  # x or y
    original: str
    written: Expression  # the right side as typed
    inner: Expression
    origin: Number
    unit: Number
    letter: str  # the coded variable as it is printed, such as u
    label: str  # the original one as the question names it, where its column is only called x
    turned: bool = False  # typed for x but of the response, as in "x ~ y", or the reverse

    @classmethod
    def unchanged(cls, coded: str, name: str) -> "Code":
        return cls(coded, name, Name(name), Name(name), Fraction(0), Fraction(1), name, name)

    @property
    def symbol(self) -> Math:
        """The original variable. One whose letter now means something else is written as a capital."""
        other = "y" if (self.coded == "x") != self.turned else "x"
        taken = self.label in (self.letter, other) and self.written != Name(self.letter)
        return variable(self.label.upper() if taken else self.label)

    def laid_out(self, expression: Expression, hatted: bool = False) -> Math:
        """An expression in the original variable, or with `hatted` in its predicted value."""
        symbol = predicted(self.symbol) if hatted else self.symbol
        return lay_out(expression, lambda part: symbol if isinstance(part, Name) else None)

    def of(self, key: str) -> Expression:
        """The code as a formula in `key`."""
        return formula(self.written, **{self.original: key})

    def undone(self, key: str) -> Expression | None:
        """The original variable from the coded value in `key`, unless two values could have given it."""
        ways = isolate(self.of("original"), Name(key), "original")
        return ways[0] if len(ways) == 1 else None


def read_codes(typed: object, columns: Collection[str] = (), own_letters: bool = False) -> dict[str, Code]:
    """The codes of x and y, from "x = (year - 2007)/2" or several such. `columns` are the data's names.

    A code typed as u or v is printed as x or y, unless `own_letters`.
    """
    items = typed if isinstance(typed, Iterable) and not isinstance(typed, str) else [typed]
    lines = [line for item in items for line in str(item).replace(";", "\n").splitlines() if line.strip()]
    codes: dict[str, Code] = {}
    for line in lines:
        code = _read_code(line, columns)
        code = code if own_letters else replace(code, letter=code.coded)
        if codes.setdefault(code.coded, code) is not code:
            raise InputError(f"--code gives {code.coded} twice. Give one code for x and one for y.")
    return codes


def _read_code(line: str, columns: Collection[str]) -> Code:
    left, right = read_equation(line, columns, "--code")
    names = names_in(right)
    letter = left.key if isinstance(left, Name) else ""
    coded = letter.lower()
    if coded in ("u", "v") and len(names) == 1:
        coded = names[0].lower() if names[0].lower() in ("x", "y") else {"u": "x", "v": "y"}[coded]
    if coded not in ("x", "y") or len(names) != 1:
        raise InputError(
            f"--code {line!r}: put x, y, u or v on the left and one original variable on the right, "
            'as in "x = (year - 2007)/2" or "y = log10(price)".'
        )
    try:
        inner, scale, shift = _straight_part(right)
        return Code(coded, names[0], right, inner, -shift / scale, 1 / scale, letter, names[0])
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


def both(codes: Mapping[str, Code], x: str = "x", y: str = "y") -> tuple[Code, Code]:
    """The codes of x and of y. A variable that has none keeps its name."""
    roles = {code.coded: code for code in codes.values()}
    return roles.get("x") or Code.unchanged("x", x), roles.get("y") or Code.unchanged("y", y)


def used_by(codes: Mapping[str, Code], response: Expression, predictors: Collection[str]) -> dict[str, Code]:
    """The codes of one model. Which is of x and which of y is for the model to say, not their letters."""
    roles = dict.fromkeys(predictors, "x") | dict.fromkeys(names_in(response), "y")
    return {
        letter: code
        if code.coded == roles[letter]
        else replace(code, coded=roles[letter], turned=not code.turned)
        for letter, code in codes.items()
        if letter in roles
    }


def _scaled(expression: Expression, top: Number, bottom: Number = Fraction(1)) -> Expression:
    product = expression if top == 1 else Binary("*", Constant(top), expression)
    return product if bottom == 1 else Binary("/", product, Constant(bottom))


def _shifted(expression: Expression, by: Number) -> Expression:
    return Binary("+" if by > 0 else "-", expression, Constant(abs(by))) if by else expression


def _decoded_line(intercept: str, slope: str, x: Code, y: Code) -> Sheet:
    start = _shifted(_scaled(Name(intercept), y.unit), y.origin)
    if x.origin:
        start = Binary("-" if x.origin > 0 else "+", start, _scaled(Name(f"{slope}_decoded"), abs(x.origin)))
    rate = _scaled(Name(slope), y.unit, x.unit)
    return Sheet(
        define(f"{slope}_decoded", '"slope"', "slope in the original variables", rate),
        define(f"{intercept}_decoded", '"intercept"', "intercept in the original variables", start),
    )


def decoding(codes: Mapping[str, Code], predicting: bool = False) -> Sheet:
    """`b1_decoded` and `b0_decoded`, from `b1` and `b0`.

    With `predicting` it also has `x0` from `x0_decoded`, which is to be given, and `y_hat_decoded` from `y_hat`.
    """
    x, y = both(codes)
    line = _decoded_line("b0", "b1", x, y)
    if not predicting:
        return line
    return Sheet(
        line,
        define("x0_decoded", x.symbol, "original value to predict at", reported=False),
        define("x0", "x_0", "value of x to predict at", x.of("x0_decoded"), reported=False),
        decoded_prediction(y.symbol, y.undone("y_hat")),
    )


def decoded_prediction(original: Math, way_back: Expression | None) -> Sheet:
    symbol = maths('"predicted" ~ {y}', y=original)
    return Sheet(define("y_hat_decoded", symbol, "predicted value in the original variable", way_back))


def other_line_decoding(codes: Mapping[str, Code]) -> Sheet:
    """`b_xy_decoded` and `a_xy_decoded`, for the line of x on y."""
    x, y = both(codes)
    return _decoded_line("a_xy", "b_xy", y, x)


def write_codes(page: Page, codes: Mapping[str, Code]) -> None:
    stated = [maths("{a} = {b}", a=variable(c.letter), b=c.laid_out(c.written)) for c in codes.values()]
    page.say(
        "The working is in the coded {what} {codes}.",
        ALWAYS,
        what="variable" + "s" * (len(codes) > 1),
        codes=listed([*stated]),
    )


def write_decoding(page: Page, codes: Mapping[str, Code]) -> None:
    """The section that gives the line, and any prediction, in the original variables."""
    page.section("In the original variables")
    write_decoded_line(page, *both(codes))
    page.work_out("y_hat_decoded")


def write_decoded_line(page: Page, x: Code, y: Code, keys: tuple[str, str] = ("b0", "b1")) -> None:
    """`keys` are those of the intercept and slope of the coded line of `y` on `x`."""
    work, style = page.work, page.style
    intercept, slope = (f"{key}_decoded" for key in keys)
    if not work.defined(intercept, slope, *keys):
        page.work_out(slope, intercept)
        return

    def line(parts: tuple[Expression, Expression], keys: tuple[str, str], at: Number) -> Equation:
        """With the digits that it needs `at` the middle of the data: at a calendar year the terms nearly cancel."""
        a, b = map(work.number, keys)
        tolerated = abs(a + b * at or b) * _SLIP
        extra = fewest_digits(lambda n: abs(_slip(a, style, n) + _slip(b, style, n) * at) <= tolerated, style)
        right, exact = combination([(a, None), (b, x.laid_out(parts[0]))], style, extra)
        return Equation(y.laid_out(parts[1], hatted=True), (("=" if exact else "≈", right),))

    mean = work.number(f"mean_{x.coded}") if work.defined(f"mean_{x.coded}") else Fraction(0)
    note = ("the codes put into the line",)
    if not _unscaled(x, y):
        page.add(replace(line((x.written, y.written), keys, mean), note=note), intercept)
        page.work_out(slope, intercept)
    page.add(line((x.inner, y.inner), (intercept, slope), x.origin + x.unit * mean), intercept)
    if x.coded == "x" and page.wants(intercept):
        _write_without_logs(page, x, y, mean)


def _unscaled(x: Code, y: Code) -> bool:
    """Whether the decoded line has the coded one's own coefficients."""
    return all(not code.origin and code.unit == 1 for code in (x, y))


def _slip(value: Number, style: Style, extra: int) -> Number:
    return style.numeral(value, extra).value - value


def _logarithm(code: Code) -> str | None:
    match code.inner:
        case Call(function, (Name(),)) if function in _BASES:
            return function
    return None


def _write_without_logs(page: Page, x: Code, y: Code, mean: Number) -> None:
    """A line in log y is y = A·Bˣ, and a line in both logs is y = A·xᵇ.

    A shifted x keeps its code: B raised to a calendar year would magnify any rounding two thousand times.
    """
    if (logarithm := _logarithm(y)) is None:
        return
    work, style, power_law = page.work, page.style, _logarithm(x) == logarithm
    logs: list[Expression] = [Name("b0_decoded"), Name("b1_decoded")]
    exponent, middle = x.inner, x.origin + x.unit * mean
    if (x.origin and not power_law) or _unscaled(x, y):
        logs = [_shifted(_scaled(Name("b0"), y.unit), y.origin), _scaled(Name("b1"), y.unit)]
        exponent, middle = x.written, mean
    factor, base = (formula(_BASES[logarithm], power=log) for log in logs)
    a, b = work.evaluate(factor), work.evaluate(logs[1] if power_law else base)
    if not (isinstance(a, Number) and isinstance(b, Number)):
        return
    page.add(page.line(factor, "A"), "b0_decoded")
    if not power_law:
        page.add(page.line(base, "B"), "b0_decoded")
    leverage = middle if power_law else middle / b
    extra = fewest_digits(lambda n: abs(_slip(b, style, n) * leverage) <= _SLIP, style)
    second = style.numeral(b, extra).math
    power = raised(x.symbol, second) if power_law else raised(second, x.laid_out(exponent))
    page.add(Equation(predicted(y.symbol), (("≈", times(page.number(a), power)),)), "b0_decoded")
