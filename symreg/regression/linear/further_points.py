"""More than one prediction: --at with several points, or with a value of y for the line of x on y."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from symreg.core.blocks import Equation
from symreg.core.errors import InputError
from symreg.core.expressions import Name, names_in, substitute
from symreg.core.markup import maths
from symreg.core.numerals import constant
from symreg.core.page import ALWAYS, Page
from symreg.core.sheets import Quantity, Sheet, define
from symreg.reading.lists import read_assignments, read_items, refuse_doubtful_commas
from symreg.reading.names import meant
from symreg.reading.numbers import is_number
from symreg.regression.coding import both
from symreg.regression.formulas import OTHER_PREDICTION
from symreg.regression.inference import is_written, predicted, write_extrapolation
from symreg.regression.linear.design import Design
from symreg.regression.pieces import Piece, assembled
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
    names = [*question.predictors, own, *["y"] * ("y" not in (*question.predictors, *question.data.numbers))]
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


def further_piece(number: int, fit: Sequence[Piece], prediction: Sequence[Piece]) -> Piece:
    """A later prediction from the same fit. Its keys end in _2, _3 and so on, but it is written as the first is."""
    work, suffix, where = assembled("", [*fit, *prediction]).work, f"_{number}", f"at point {number}"
    starts = [key for piece in prediction for key in (*piece.given, *piece.known)]
    # Where every x is the same, ŷ is the mean and so does not follow from the point.
    own = work.sheet.following_from([*starts, *["y_hat"] * ("y0" not in starts)])
    names = {key: Name(key + suffix) for key in work.sheet if key in own}

    def numbered(first: Quantity) -> Quantity:
        return replace(
            first,
            key=first.key + suffix,
            symbol=first.symbol and maths(f'{{first}} ~ "{where}"', first=maths(first.symbol)),
            meaning=f"{first.meaning} {where}",
            formula=first.formula and substitute(first.formula, names),
            routes={name: substitute(route, names) for name, route in first.routes.items()},
        )

    def write(page: Page) -> None:
        # A bare key, as in --find y_hat, asks for every point.
        asked = page.find and [key for key in names if key in page.find or key + suffix in page.find]
        if asked == []:
            return
        alone = Page(work, page.style, asked)
        for piece in prediction:
            piece.write(alone)
        for section in alone.sections:
            page.section(section.title)
            for block in section.blocks:
                if isinstance(block, Equation) and block.key in names:
                    block = replace(block, key=f"{block.key}{suffix}")
                elif isinstance(block, Equation) and block.key and is_written(page, block.key):
                    continue  # a critical value is looked up once
                page.add(block, ALWAYS)

    values = {key: partial(work.__getitem__, key) for key in names if key in work}
    return Piece(
        write,
        Sheet(*(numbered(work.sheet[key]) for key in names)),
        {key + suffix: value for key, value in values.items() if key in work.given},
        {key + suffix: value for key, value in values.items()},
    )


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
