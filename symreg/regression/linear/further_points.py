"""More than one prediction: --at with several points, or with a value of y for the line of x on y."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from symreg.core.errors import InputError
from symreg.core.expressions import Name, names_in
from symreg.core.markup import maths
from symreg.core.numerals import constant
from symreg.core.page import Page
from symreg.core.sheets import Quantity, Sheet, define
from symreg.core.work import Work
from symreg.reading.lists import read_assignments, read_items, refuse_doubtful_commas
from symreg.reading.names import meant
from symreg.reading.numbers import is_number
from symreg.regression.coding import both
from symreg.regression.formulas import OTHER_PREDICTION
from symreg.regression.inference import predicted, write_extrapolation
from symreg.regression.linear.design import Design
from symreg.regression.pieces import Piece
from symreg.regression.questions import Question

_MOST_POINTS = 30


def _numbers(typed: object, decimal: str | None) -> list[object]:
    """Each of a list of numbers; anything else, such as a date or a level, stays whole."""
    items = read_items(typed, "--at")
    if len(items) < 2 or not all(map(is_number, items)):
        return [typed]
    if isinstance(typed, str) and not any(map(str.isspace, typed.strip())) and ";" not in typed:
        return [typed] if decimal == "comma" or len(items) == 2 else [*items]  # 2,5 may be a decimal
    refuse_doubtful_commas(typed, "--at", decimal)
    return [*items]


def _points(question: Question, typed: object, size: int) -> list[object]:
    if isinstance(typed, list | tuple) and any(isinstance(each, Mapping | list | tuple) for each in typed):
        return [*typed]
    if isinstance(typed, Mapping):
        return [typed]
    if not (isinstance(typed, str) and "=" in typed):
        if size == 1:
            return _numbers(typed, question.data.decimal)
        rows = typed.split(";") if isinstance(typed, str) else []
        return [*rows] if rows and all(len(read_items(row, "--at")) == size for row in rows) else [typed]
    points: list[dict[str, object]] = [{}]
    for name, values in read_assignments(typed, "--at"):
        for value in _numbers(values, question.data.decimal) if size == 1 else [values]:
            if name in points[-1]:
                points.append({})
            points[-1][name] = value
    return [*points]


def split_points(question: Question, design: Design, typed: object) -> tuple[list[object], list[object]]:
    """The points at which to predict the response, and the values given of the response itself."""
    if typed is None:
        return [], []
    points = _points(question, typed, len(question.predictors))
    if len(points) > _MOST_POINTS:
        raise InputError(f"--at takes at most {_MOST_POINTS} points, since each is worked in full.")
    response = names_in(design.response)[0]
    own = question.codes[response].label if response in question.codes else response
    names = [*question.predictors, own, *["y"] * ("y" not in question.predictors)]
    forward, backward = list[object](), list[object]()
    for point in points:
        if isinstance(point, Mapping):
            given = [name for name in point if meant(str(name), names) not in (None, *question.predictors)]
            backward += [point[name] for name in given]
            point = {name: value for name, value in point.items() if name not in given}
            forward += [point] if point or not given else []
        else:
            forward.append(point)
    return forward, backward


def further_piece(
    number: int, work: Work, writers: Sequence[Callable[[Page], None]], keys: Sequence[str]
) -> Piece:
    """A prediction that is written from its own `work`. Its keys end in _2, _3 and so on."""
    suffix = f"_{number}"
    own = [key for key in keys if key in work]

    def write(page: Page) -> None:
        for writer in writers:
            writer(page.on(work, suffix))

    def numbered(first: Quantity) -> Quantity:
        where = f"at point {number}"
        symbol = maths(f'{{first}} ~ "{where}"', first=maths(first.symbol or ""))
        return define(first.key + suffix, symbol, f"{first.meaning} {where}")

    sheet = Sheet(*(numbered(work.sheet[key]) for key in own))
    return Piece(write, sheet, {key + suffix: partial(work.__getitem__, key) for key in own})


def x_from_y_piece(question: Question, design: Design, typed: object) -> Piece:
    """x̂ at a value of y. With codes it comes from the decoded line."""
    parts = design.regressors[1].numeric_part, design.response
    if not all(
        isinstance(part, Name) for part in (*parts, *(code.inner for code in question.codes.values()))
    ):
        raise InputError("--at can give a value of the response only if neither variable is transformed.")
    x, y = both(question.codes, *(names_in(part)[0] for part in parts))
    value = question.data.read_value(y.original, typed, f"--at {y.label}")
    column = question.originals.get(y.letter) or question.data.numbers[y.original]
    sheet = Sheet(
        replace(OTHER_PREDICTION["y0"], symbol=y.symbol),
        replace(OTHER_PREDICTION["x_hat"], symbol=predicted(x.symbol)),
    )
    if question.codes:
        decoded = define(
            "x_hat", predicted(x.symbol), sheet["x_hat"].meaning, "a_xy_decoded + b_xy_decoded*y0"
        )
        sheet = Sheet(sheet, decoded)

    def write(page: Page) -> None:
        page.section("Prediction of {x} at {y} = {value}", x=x.symbol, y=y.symbol, value=constant(value))
        page.work_out("x_hat")
        if page.work.defined("x_hat"):
            write_extrapolation(page, (y.symbol,), value, column.extremes(), "x_hat")

    return Piece(write, sheet, {"y0": value})
