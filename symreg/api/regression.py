"""The `regress` command."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Unpack

from symreg.api.commands import command
from symreg.api.options import (
    Alpha,
    Alternative,
    Data,
    DecimalMark,
    Option,
    Presentation,
    SheetName,
    flag,
    read_level,
    spelled,
)
from symreg.core.answers import Answer
from symreg.core.errors import InputError
from symreg.core.expressions import Expression, names_in
from symreg.core.numbers import Number
from symreg.core.page import Page
from symreg.core.significance import TAIL_OF_ALTERNATIVE
from symreg.reading.frames import Frame, frame_of_lists, read_frame
from symreg.reading.lists import read_assignments
from symreg.reading.models import EquationModel
from symreg.reading.numbers import read_number, read_whole
from symreg.regression.coding import used_by, write_codes
from symreg.regression.linear.missing_keys import naming_options
from symreg.regression.linear.prediction import way_back_piece
from symreg.regression.linear.solutions import Wanted, fit_linear, is_line, line_problem
from symreg.regression.pieces import as_piece, assembled
from symreg.regression.questions import Question, read_question
from symreg.render.linear import linear

MOST_DEGREE = 30

_PATH = re.compile(r"~[\\/].*|.*\.(csv|tsv|txt|dat|md|xlsx?|ods)", re.IGNORECASE)
_MODEL = Option(
    "Model", 'A formula, "y ~ x1 + x2", or an equation, "y = a*exp(b*x)".', "MODEL", kind="argument"
)
_METHOD = Option("Method", "How the working is laid out.", choices=("deviations", "sums", "matrix"))
_SELECT = Option(
    "Choose the terms",
    "Choose among the terms, at --alpha.",
    choices=("forward", "backward", "stepwise", "best"),
)
_CODE = Option(
    "Coding",
    'Fit in a coded variable, "x = (year - 2007)/2", or auto to centre x.',
    "CODE",
    kind="repeated",
)


@command
def regress(
    model: Annotated[object, _MODEL] = None,
    data: Data = None,
    *,
    x: Annotated[object, Option("x values", "The values of the predictor.", "LIST")] = None,
    y: Annotated[object, Option("y values", "The values of the response.", "LIST")] = None,
    at: Annotated[
        object, Option("Predict at", 'Predict at 16, at "16 20", or at "x1=3, x2=5".', "POINT")
    ] = None,
    degree: Annotated[object, Option("Degree", "Fit a polynomial of this degree.", "K")] = None,
    weights: Annotated[
        object,
        Option("Weights", "Weights: a column, a list, or a formula such as 1/x.", "WEIGHTS"),
    ] = None,
    null: Annotated[
        object,
        Option("Hypothesised values", 'Test against a value other than 0: "b1=1".', "VALUES"),
    ] = None,
    method: Annotated[str | None, _METHOD] = None,
    both_lines: Annotated[bool, flag("Both lines", "Also find the line of x on y.")] = False,
    diagnostics: Annotated[
        bool, flag("Residual analysis", "Check the assumptions, and look for unusual rows.")
    ] = False,
    code: Annotated[object, _CODE] = None,
    select: Annotated[str | None, _SELECT] = None,
    versus: Annotated[
        object,
        Option("Smaller model", "Test against this smaller model, by the partial F test.", "MODEL"),
    ] = None,
    start: Annotated[
        object,
        Option("Starting values", 'Where the fit of a curve starts: "a=500, b=1e-4".', "VALUES"),
    ] = None,
    linearize: Annotated[
        bool, flag("Fit as a line", "Fit a curve by transforming it to a straight line.")
    ] = False,
    deming: Annotated[
        object,
        Option(
            "Errors in both",
            "Deming regression, with this ratio of y's error variance to x's.",
            "RATIO",
        ),
    ] = None,
    alpha: Alpha = "0.05",
    alternative: Alternative = "two-sided",
    sheet: SheetName = None,
    decimal: DecimalMark = None,
    **_: Unpack[Presentation],
) -> Answer:
    """Fit a line, a linear model or a curve by least squares, with all the working.

    Examples:
    symreg regress --x "1 2 3 4 5" --y "3 7 5 11 14" --at 4
    symreg regress deliveries.csv "hours ~ miles + stops" --diagnostics
    """
    if model is not None and (
        _is_model(data) if data is not None else x is None and y is None and not _is_model(model)
    ):
        model, data = data, model
    if model is not None and not isinstance(model, str):
        raise InputError('Give the model as text, such as "y ~ x1 + x2".')
    power = None if degree is None else read_whole(degree, "--degree", 1, MOST_DEGREE)
    question = read_question(_frame(data, x, y, sheet, decimal), model, power, weights, code)
    level, tail = read_level(alpha), TAIL_OF_ALTERNATIVE[alternative]
    wanted = Wanted(level, tail, at, null, method, both_lines, diagnostics, select, versus)
    linear_only = {
        "method": method,
        "both_lines": both_lines,
        "diagnostics": diagnostics,
        "select": select,
        "versus": versus,
    }
    designs, notes = question.designs(), question.data.notes
    if deming is not None:
        _refuse(
            {**linear_only, "weights": weights, "code": code, "linearize": linearize, "start": start},
            "--deming",
        )
        if len(designs) != 1 or not is_line(designs[0]):
            raise InputError('--deming needs a straight line with an intercept, such as "y ~ x".')
        from symreg.regression.deming import fit_deming

        answer = fit_deming(line_problem(question, designs[0], wanted), read_number(deming, "--deming"))
        answer = answer if at is None else _taken_back(answer, designs[0].response, question)
    elif linearize or not designs:
        _refuse(linear_only, "--linearize" if linearize else "a curve that is not linear in its parameters")
        answer = _curve(question, wanted, start, linearize)
    else:
        if start is not None:
            notes += ("The model is linear in its coefficients, so it needs no starting values.",)
        answer = naming_options(fit_linear(question, designs, wanted))
    if question.codes and (null is not None or tail != "two"):
        notes += ("The hypotheses are about the coefficients in the coded variables, not the original ones.",)
    return replace(answer, notes=(*notes, *answer.notes))


def _is_model(given: object) -> bool:
    one_line = isinstance(given, str) and "\n" not in given.strip()
    return one_line and bool(set(str(given)) & set("~=")) and not _PATH.fullmatch(str(given))


def _frame(data: object, x: object, y: object, sheet: str | None, decimal: str | None) -> Frame:
    if data is not None:
        if x is not None or y is not None:
            raise InputError(
                'Give either a file of data or --x and --y. To choose columns, add a model: "y ~ x".'
            )
        return read_frame(data, sheet, decimal)
    if x is None or y is None:
        raise InputError('Give the data: a file, or both lists, as in --x "1 2 3" --y "2 4 7".')
    return frame_of_lists({"x": x, "y": y}, decimal)


def _refuse(options: Mapping[str, object], clash: str) -> None:
    for name, value in options.items():
        if value is not None and value is not False:
            raise InputError(f"{spelled(name)} cannot be used with {clash}. Leave it out.")


def _values(typed: object, what: str) -> dict[str, Number]:
    return {name: read_number(value, f"{what} {name}") for name, value in read_assignments(typed, what)}


def _taken_back(answer: Answer, response: Expression, question: Question) -> Answer:
    """With its prediction of a coded or transformed response given in the original units too."""
    if (back := way_back_piece(response, used_by(question.codes, response, ()))) is None:
        return answer
    return replace(assembled(answer.title, [as_piece(answer), back]), notes=answer.notes)


def _curve(question: Question, wanted: Wanted, start: object, linearize: bool) -> Answer:
    from symreg.regression.curves import CurveProblem, fit_curve

    model = question.model
    if not isinstance(model, EquationModel):
        raise InputError('--linearize needs the curve as an equation, such as "y = a*exp(b*x)".')
    at, point = None, None
    if wanted.at is not None:
        point = question.point(
            wanted.at, [name for name in names_in(model.curve) if name not in model.parameters]
        )
        at = {name: value for name, value in point.values.items() if not isinstance(value, str)}
    answer = fit_curve(
        CurveProblem(
            model.response,
            model.curve,
            model.parameters,
            question.data.numbers,
            start=None if start is None else _values(start, "--start"),
            linearize=linearize,
            weights=question.weights,
            at=at,
            nulls={} if wanted.null is None else _values(wanted.null, "--null"),
            alpha=wanted.alpha,
            tail=wanted.tail,
            rows=question.data.rows,
            other_letters=[linear(code.symbol) for code in question.codes.values()],
        )
    )

    def write(page: Page) -> None:
        write_codes(page, question.codes)
        if point:
            point.write_coded(page)
        answer.write(page)

    whole = replace(answer, write=write) if question.codes else answer
    return _taken_back(whole, model.response, question) if point else whole
