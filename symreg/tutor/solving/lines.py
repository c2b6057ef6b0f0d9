"""Regression lines given as equations, which may not say which line is which."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NoReturn

from symreg.core.errors import InputError, UndefinedError
from symreg.core.expressions import Binary, Call, Expression, Name, formula, names_in, walk
from symreg.core.layout import lay_out, minus, plus, times
from symreg.core.markup import maths
from symreg.core.maths import Math, variable
from symreg.core.numbers import Number
from symreg.core.numerals import constant
from symreg.core.page import ALWAYS
from symreg.reading.expressions import read_equation
from symreg.tutor.solving.algebra import value_of
from symreg.tutor.solving.givens import rounded_decimal
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.questions import Source
from symreg.tutor.solving.routes import Stated

_KEYS = {"y": ("b0", "b1"), "x": ("a_xy", "b_xy")}
_OTHER = {"x": "y", "y": "x"}
_HATS = str.maketrans({"ŷ": "y", "Ŷ": "y", "\u0302": None})


@dataclass(frozen=True)
class Line:
    """of["x"]·x + of["y"]·y = total"""

    typed: str
    written: Math
    of: dict[str, Fraction]
    total: Fraction
    subject: str | None  # the variable that stands alone on the left

    def solved_for(self, subject: str) -> tuple[Fraction, Fraction]:
        """The intercept and the slope."""
        return self.total / self.of[subject], -self.of[_OTHER[subject]] / self.of[subject]

    def given(self, subject: str) -> dict[str, Stated]:
        def blur(value: Fraction) -> Number:
            return rounded_decimal(value).slack / abs(value) if value else Fraction(0)

        parts = zip(
            _KEYS[subject], self.solved_for(subject), (self.total, self.of[_OTHER[subject]]), strict=True
        )
        return {
            key: Stated(value, abs(value) * (blur(top) + blur(self.of[subject]))) for key, value, top in parts
        }

    def rearranged(self, subject: str) -> Math:
        intercept, slope = self.solved_for(subject)
        term = times(constant(abs(slope)), variable(_OTHER[subject]))
        right = (minus if slope < 0 else plus)(constant(intercept), term)
        return maths("{left} = {right}", left=variable(subject), right=right)


def read_lines(typed: Sequence[str], letters: Sequence[str] = ()) -> Source:
    """`letters` are the question's own names for x and y."""
    if len(typed) > 2:
        raise InputError("Give --line once or twice: there is a line of y on x, and a line of x on y.")
    lines = [_read_line(each, letters) for each in typed]
    if len(lines) == 2:
        return _two_lines(*lines)
    (line,) = lines
    subject = "x" if line.subject == "x" or not line.of["y"] else "y"

    def write(page: RoutePage) -> None:
        page.section("The line")
        said = "This is taken as the line of ${a}$ on ${b}$."
        page.say(said, ALWAYS, a=variable(subject), b=variable(_OTHER[subject]))
        _write_coefficients(page, line, subject)

    return Source(line.given(subject), write=write, predictors=1)


def _read_line(typed: str, letters: Sequence[str]) -> Line:
    def refuse() -> NoReturn:
        raise InputError(
            f'--line {typed!r} must be a straight line in x and y, such as "8x - 10y + 66 = 0". '
            'For other letters, give --letters "t g", the predictor first.'
        )

    own = {letter.lower(): plain for letter, plain in zip(letters, "xy", strict=False)}
    sides = read_equation(typed.translate(_HATS).lower(), (*own, "x", "y"), "--line")
    left, right = (formula(side, **own) for side in sides)
    gap = Binary("-", left, right)
    if not set(names_in(gap)) <= {"x", "y"} or not all(map(_straight, walk(gap))):
        refuse()
    try:
        at = [value_of(gap, {"x": Fraction(x), "y": Fraction(y)}) for x, y in ((0, 0), (1, 0), (0, 1))]
    except (UndefinedError, ZeroDivisionError):
        refuse()
    origin, along_x, along_y = (each if isinstance(each, Fraction) else refuse() for each in at)
    if origin == along_x == along_y:
        refuse()
    written = maths("{left} = {right}", left=lay_out(left), right=lay_out(right))
    subject = left.key if isinstance(left, Name) else None
    return Line(typed, written, {"x": along_x - origin, "y": along_y - origin}, -origin, subject)


def _straight(part: Expression) -> bool:
    match part:
        case Call() | Binary("^"):
            return not names_in(part)
        case Binary("*", left, right):
            return not (names_in(left) and names_in(right))
        case Binary("/", _, right):
            return not names_in(right)
    return True


def _product(y_on_x: Line, x_on_y: Line) -> Fraction | None:
    """r², if the lines are this way round."""
    if not y_on_x.of["y"] or not x_on_y.of["x"]:
        return None
    return y_on_x.solved_for("y")[1] * x_on_y.solved_for("x")[1]


def _two_lines(first: Line, second: Line) -> Source:
    orders = [(first, second), (second, first)]
    if first.subject == "x" or second.subject == "y":
        orders.reverse()
    products = [_product(*order) for order in orders]
    chosen = next(
        (i for i, product in enumerate(products) if product is not None and abs(product) <= 1), None
    )
    both = f"{first.typed!r} and {second.typed!r} cannot be the two regression lines"
    y_on_x, x_on_y = orders[chosen or 0]
    square = products[chosen or 0]
    if square is None or (square == 1 and y_on_x.solved_for("y") != x_on_y.solved_for("y")):
        raise InputError(
            f"{both}: they are parallel, but both must pass through the means. Check their figures."
        )
    slopes = y_on_x.solved_for("y")[1], x_on_y.solved_for("x")[1]
    if square < 0 or (not square and any(slopes)):
        raise InputError(
            f"{both}: their slopes b1 = {slopes[0]} and b_xy = {slopes[1]} must both have the sign of r. "
            "Check the signs."
        )

    def write(page: RoutePage) -> None:
        page.section("Which line is which")
        page.say(
            "The two slopes multiply to $r^2$, which cannot be more than 1. "
            "Take ${first}$ as the line of $y$ on $x$, and ${second}$ as the line of $x$ on $y$.",
            ALWAYS,
            first=y_on_x.written,
            second=x_on_y.written,
        )
        _write_coefficients(page, y_on_x, "y")
        _write_coefficients(page, x_on_y, "x")
        page.show("r2")
        if square == 1:
            page.say("The two lines are the same line, so the correlation is perfect.", ALWAYS)
        elif square:
            said = "This is not more than 1, so the choice is right. The other way round, the product would be {over}."
            page.say(said, ALWAYS, over=constant(1 / square))
        if y_on_x.subject == "x" and x_on_y.subject == "y":
            page.caution(
                "Each equation is written as if it were the other line. If the question says that it is, then "
                "they cannot be the regression lines."
            )
        page.section("Means")
        if "mean_x" in page.route.steps:
            page.say("Both lines pass through $(x̄, ȳ)$, so solve them together.", "mean_x")
        page.work_out("mean_x", "mean_y")

    return Source(y_on_x.given("y") | x_on_y.given("x"), write=write, predictors=1)


def _write_coefficients(page: RoutePage, line: Line, subject: str) -> None:
    slope, intercept = (
        maths("{key} = {value}", key=page.symbol(key), value=constant(value))
        for key, value in reversed(list(zip(_KEYS[subject], line.solved_for(subject), strict=True)))
    )
    said = "{line}, so {slope} and {intercept}."
    page.say(said, ALWAYS, line=line.rearranged(subject), slope=slope, intercept=intercept)
