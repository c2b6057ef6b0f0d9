"""Regression lines given as equations, which may not say which line is which."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.core.errors import InputError
from symreg.core.expressions import Expression, names_in
from symreg.core.layout import minus, plus, times
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Math, negated, variable
from symreg.core.numbers import as_fraction
from symreg.core.numerals import constant
from symreg.core.page import ALWAYS
from symreg.core.sheets import Sheet
from symreg.tutor.solving.equations import Line, read_line
from symreg.tutor.solving.pages import RoutePage
from symreg.tutor.solving.questions import Source
from symreg.tutor.solving.routes import Stated
from symreg.tutor.solving.systems import Rank, Relation
from symreg.tutor.solving.terms import UNKNOWN, quotient, unknown

_KEYS = {"y": ("b0", "b1"), "x": ("a_xy", "b_xy")}
_OTHER = {"x": "y", "y": "x"}
_TAKE = "Take ${y}$ as the line of $y$ on $x$, and ${x}$ as the line of $x$ on $y$."


def read_lines(typed: Sequence[str], variables: Sequence[str] = ()) -> Source:
    """`variables` are the question's own names for x and y."""
    lines = [read_line(each, variables) for each in typed[:3]]
    several = any(line.predictors != ["x"] for line in lines)
    if len(lines) > 2 - several:
        raise InputError(
            "Give --line once, or twice for a line of y on x and a line of x on y. With x1, x2 and so on, give it once."
        )
    if len(lines) == 2:
        first, second = lines[::-1] if lines[0].subject == "x" or lines[1].subject == "y" else lines
        return (_two_with_letters if first.letters or second.letters else _two_lines)(first, second)
    (line,) = lines
    subject = "x" if line.subject == "x" or "y" not in line.of else "y"

    def write(page: RoutePage) -> None:
        page.section("The equation" if several else "The line")
        if not several:
            said = "This is taken as the line of ${a}$ on ${b}$."
            page.say(said, ALWAYS, a=variable(subject), b=variable(_OTHER[subject]))
        _write_coefficients(page, {subject: line})

    return replace(_source({subject: line}), write=write)


def _coefficients(line: Line, subject: str) -> dict[str, Stated | Expression]:
    """The intercept first."""
    others = ["", *(line.predictors if subject == "y" else "y")]
    keys = _KEYS["x"] if subject == "x" else [f"b{j}" for j in range(len(others))]
    return {key: line.coefficient(subject, other) for key, other in zip(keys, others, strict=True)}


def _source(lines: Mapping[str, Line]) -> Source:
    """`lines` are by the variable that each predicts."""
    found = {
        key: each for subject, line in lines.items() for key, each in _coefficients(line, subject).items()
    }
    links = [link for line in lines.values() for link in _through_the_means(line)]
    links += [Relation(key, each, Rank.FIRST) for key, each in found.items() if not isinstance(each, Stated)]
    sheet = Sheet(*(unknown(letter, "coefficient") for line in lines.values() for letter in line.letters))
    return Source(
        {key: each for key, each in found.items() if isinstance(each, Stated)},
        sheet,
        tuple(links),
        predictors=max(len(line.predictors) for line in lines.values()),
        simultaneous=not links,
        sought=tuple(sheet),
    )


def _through_the_means(line: Line) -> list[Relation]:
    """A line's only letter, from the means."""
    if len(line.letters) != 1 or line.predictors != ["x"]:
        return []
    key = UNKNOWN + line.letters[0]
    terms = {
        (*keys, *([f"mean_{name}"] if name else [])): factor
        for name, part in line.of.items()
        for keys, factor in part.items()
    }
    times_key = {keys[1:]: factor for keys, factor in terms.items() if key in keys}
    rest = {keys: -factor for keys, factor in terms.items() if key not in keys}
    if not times_key or key in names_in(value := quotient(rest, times_key)):
        return []
    return [Relation(key, value, Rank.FIRST, reversible=False, note="the line passes through $(x̄, ȳ)$")]


def _two_with_letters(first: Line, second: Line) -> Source:
    """Which is which depends on the letters, so both ways round are offered, unless the equations say."""
    said = first.subject == "y" and second.subject == "x"

    def source(lines: Mapping[str, Line]) -> Source:
        def write(page: RoutePage) -> None:
            page.section("Which line is which")
            page.say(text(_TAKE, **{subject: line.shown for subject, line in lines.items()}), ALWAYS)
            _write_coefficients(page, lines)
            if not said and "r2" in page.route.steps:
                page.show("r2")
                page.say("This is not more than 1, so the choice is right.", ALWAYS)
            _write_means(page)

        return replace(_source(lines), write=write)

    turned = (
        None if said or "y" not in second.of or "x" not in first.of else source({"y": second, "x": first})
    )
    if "y" not in first.of or "x" not in second.of:
        return source({"y": second, "x": first})
    return replace(source({"y": first, "x": second}), turned=turned)


def _numbers(line: Line, subject: str) -> list[Fraction]:
    """The intercept and the slope of a line without letters."""
    return [
        as_fraction(each.value) for each in _coefficients(line, subject).values() if isinstance(each, Stated)
    ]


def _product(y_on_x: Line, x_on_y: Line) -> Fraction | None:
    """r², if the lines are this way round."""
    if "y" not in y_on_x.of or "x" not in x_on_y.of:
        return None
    return _numbers(y_on_x, "y")[1] * _numbers(x_on_y, "x")[1]


def _two_lines(first: Line, second: Line) -> Source:
    orders = [(first, second), (second, first)]
    possible = (each for each in orders if (product := _product(*each)) is not None and abs(product) <= 1)
    y_on_x, x_on_y = next(possible, orders[0])
    both = f"{first.typed!r} and {second.typed!r} cannot be the two regression lines"
    square = _product(y_on_x, x_on_y)
    if square is None or (square == 1 and _numbers(y_on_x, "y") != _numbers(x_on_y, "y")):
        raise InputError(
            f"{both}: they are parallel, but both must pass through the means. Check their figures."
        )
    slopes = _numbers(y_on_x, "y")[1], _numbers(x_on_y, "x")[1]
    if square < 0 or (not square and any(slopes)):
        raise InputError(
            f"{both}: their slopes b1 = {slopes[0]} and b_xy = {slopes[1]} must both have the sign of r. "
            "Check the signs."
        )
    lines = {"y": y_on_x, "x": x_on_y}

    def write(page: RoutePage) -> None:
        page.section("Which line is which")
        said = f"The two slopes multiply to $r^2$, which cannot be more than 1. {_TAKE}"
        page.say(said, ALWAYS, y=y_on_x.shown, x=x_on_y.shown)
        _write_coefficients(page, lines)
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
        _write_means(page)

    return replace(_source(lines), write=write)


def _write_means(page: RoutePage) -> None:
    page.section("Means")
    if (step := page.route.steps.get("mean_x")) and {"b0", "a_xy"} <= {*step.inputs}:
        page.say("Both lines pass through $(x̄, ȳ)$, so solve them together.", "mean_x")
    page.work_out("mean_x", "mean_y")


def _write_coefficients(page: RoutePage, lines: Mapping[str, Line]) -> None:
    for subject, line in sorted(lines.items(), key=lambda each: bool(each[1].letters)):
        found = _coefficients(line, subject)
        intercept, *slopes = (
            maths(
                "{key} = {value}",
                key=page.symbol(key),
                value=constant(each.value) if isinstance(each, Stated) else page.symbol(each),
            )
            for key, each in found.items()
        )
        plain = line.letters or line.predictors != ["x"]
        said = text(
            "{line}, so {all}.",
            line=line.shown if plain else _solved(line, subject),
            all=listed([*slopes, intercept]),
        )
        page.say(said, ALWAYS)
    page.work_out(*(UNKNOWN + letter for line in lines.values() for letter in line.letters))
    page.work_out(*(key for subject, line in lines.items() for key in reversed(_coefficients(line, subject))))


def _solved(line: Line, subject: str) -> Math:
    intercept, slope = _numbers(line, subject)
    other = variable(_OTHER[subject])
    right = other if abs(slope) == 1 else times(constant(abs(slope)), other)
    if not slope:
        right = constant(intercept)
    elif intercept:
        right = (minus if slope < 0 else plus)(constant(intercept), right)
    elif slope < 0:
        right = negated(right)
    return maths("{left} = {right}", left=variable(subject), right=right)
