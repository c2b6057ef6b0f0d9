"""Which pieces make up the solution of a linear model."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.core.answers import Answer
from symreg.core.errors import InputError
from symreg.core.expressions import Expression, Name, names_in
from symreg.core.layout import lay_out
from symreg.core.page import ALWAYS, Page
from symreg.core.significance import Tail
from symreg.reading.keys import read_key
from symreg.reading.lists import read_assignments
from symreg.reading.numbers import read_number
from symreg.regression import simple, trends
from symreg.regression.coding import Code, used_by
from symreg.regression.inference import write_prediction_intervals
from symreg.regression.linear.design import Design, value_at
from symreg.regression.linear.further_points import further_piece, split_points, x_from_y_piece
from symreg.regression.linear.multiple import model_piece, title_of
from symreg.regression.linear.naming import Naming, is_free_letter
from symreg.regression.linear.prediction import prediction_piece, way_back_piece
from symreg.regression.linear.problem import MOST_BY_HAND, LinearProblem
from symreg.regression.pieces import Piece, assembled
from symreg.regression.points import NewPoint
from symreg.regression.questions import Question
from symreg.render.linear import linear


@dataclass(frozen=True)
class Wanted:
    """What is asked beyond the fit. `at`, `null` and `versus` are as the user gave them."""

    alpha: Fraction = Fraction(1, 20)
    tail: Tail = "two"
    at: object = None
    null: object = None
    method: str | None = None
    both_lines: bool = False
    diagnostics: bool = False
    select: str | None = None
    versus: object = None


def is_line(design: Design) -> bool:
    plain = design.curve is None and design.weights is None and not design.category_names
    return plain and design.intercept and len(design.regressors) == 2 and bool(design.numeric_names)


def _name(expression: Expression) -> str:
    return expression.key if isinstance(expression, Name) else linear(lay_out(expression))


def _nulls(typed: object, design: Design) -> dict[str, Fraction]:
    """--null names a coefficient by its key, its parameter or its term. A bare number is for the only slope."""
    if typed is None:
        return {}
    coefficients = Naming(design).coefficients
    slopes = [each.key for each in coefficients if each.regressor.powers]
    if isinstance(typed, str) and re.search("[<>≤≥≠]|!=", typed):
        raise InputError(
            '--null takes the value under H₀, as in "b1=1". Give the direction of H₁ by --alternative less or greater.'
        )
    if len(slopes) == 1 and not isinstance(typed, Mapping | list | tuple) and "=" not in str(typed):
        return {slopes[0]: read_number(typed, "--null")}
    named = {linear(each.term): each.key for each in coefficients if each.term}
    named |= {each.regressor.parameter or each.key: each.key for each in coefficients}
    keys = [each.key for each in coefficients]
    return {
        named.get(name) or read_key(name, keys): read_number(value, f"--null {name}")
        for name, value in read_assignments(typed, "--null")
    }


def _nulls_after_selection(typed: object, every: Design, chosen: Design) -> dict[str, Fraction]:
    """--null is about the model as typed, and --select numbers the coefficients that it keeps afresh."""
    typed_as = {each.key: each.regressor for each in Naming(every).coefficients}
    kept_as = {each.regressor: each.key for each in Naming(chosen).coefficients}
    nulls = {typed_as[key]: value for key, value in _nulls(typed, every).items()}
    if not nulls.keys() <= kept_as.keys():
        raise InputError("--null tests a term that --select drops from the model. Leave out one of the two.")
    return {kept_as[regressor]: value for regressor, value in nulls.items()}


def _point(question: Question, design: Design, wanted: Wanted) -> NewPoint | None:
    if wanted.at is None:
        return None
    return question.point(wanted.at, design.predictor_names)


def _letter(choices: str, own: Expression, other: Expression) -> str:
    """The first letter that does not already mean something else."""
    taken = {*names_in(own), *names_in(other)}
    return next((letter for letter in choices if own == Name(letter) or letter not in taken), choices[0])


def line_problem(question: Question, design: Design, wanted: Wanted) -> simple.LineProblem:
    x, y = design.regressors[1].numeric_part, design.response
    point = _point(question, design, wanted)
    return simple.LineProblem(
        design.columns[1],
        design.y,
        _name(x),
        _name(y),
        wanted.alpha,
        wanted.tail,
        None if point is None else value_at(x, point.values),
        _nulls(wanted.null, design),
        wanted.method,
        wanted.both_lines,
        (lay_out(x), lay_out(y)),
        _letter("xuX", x, y) + _letter("yvY", y, x),
    )


def _line(question: Question, design: Design, wanted: Wanted) -> list[Piece]:
    problem, point = line_problem(question, design, wanted), _point(question, design, wanted)
    x = design.regressors[1].numeric_part
    own = [
        part.key if isinstance(part, Name) and is_free_letter(part.key) else letter
        for part, letter in zip((x, design.response), problem.letters, strict=True)
    ]
    piece = simple.line_piece(replace(problem, letters="".join(own)))
    if point is None:
        return [piece]
    sheet, stated = point.worked("x0", f"{own[0]}_0", x)
    given = {key: value for key, value in piece.given.items() if key != "x0"}

    def write(page: Page) -> None:
        point.write_prediction(page, "x0")
        if page.work.defined("y_hat"):
            write_prediction_intervals(page, problem.tail, problem.names["y"])

    return [replace(piece, given=given), Piece(write, sheet, stated)]


def _decoding(codes: Mapping[str, Code], design: Design, wanted: Wanted, as_line: bool) -> Piece:
    match (design.regressors[-1].numeric_part, design.response):
        case Name(x), Name(y) if as_line:
            return trends.decoded_line(codes, x, y, wanted.both_lines)
    return trends.decoding_piece(design, codes)


def _general(question: Question, design: Design, wanted: Wanted) -> list[Piece]:
    if wanted.both_lines:
        raise InputError(
            '--both-lines needs a plain straight line, such as "y ~ x", with no weights or --method matrix.'
        )
    if wanted.method == "deviations" and not (design.intercept and len(design.regressors) <= MOST_BY_HAND):
        raise InputError(
            "--method deviations needs an intercept and at most two other terms. Use sums or matrix."
        )
    problem = LinearProblem(design, wanted.alpha, wanted.tail, _nulls(wanted.null, design), wanted.method)
    point, weighting = _point(question, design, wanted), question.weighting
    return [model_piece(problem), *([] if point is None else [prediction_piece(problem, point, weighting)])]


def _as_formula(design: Design) -> Design:
    """y = a + bx as y ~ x, whose keys answer to those letters too. Any other equation stays as it is."""
    if design.offset or [each.parameter for each in design.regressors] != ["a", "b"]:
        return design
    unnamed = tuple(replace(each, parameter=None) for each in design.regressors)
    return replace(design, curve=None, regressors=unnamed)


def _answer(question: Question, design: Design, wanted: Wanted) -> Answer:
    codes = used_by(question.codes, design.response, design.predictor_names)
    opening = [trends.codes_piece(codes, question.data, question.originals)] if codes else []
    if wanted.select:
        from symreg.regression.linear.selection import selected

        every, (design, working) = design, selected(design, wanted.select, wanted.alpha)
        opening.append(working)
        codes = used_by(codes, design.response, design.predictor_names)
        wanted = replace(wanted, null=_nulls_after_selection(wanted.null, every, design) or None)
    if wanted.both_lines and design.curve is not None and is_line(formula := _as_formula(design)):
        legend = "In the working, $a$ is written $b_0$ and $b$ is written $b_1$."
        opening.append(Piece(lambda page: page.say(legend, ALWAYS)))
        design = formula
    as_line = is_line(design) and wanted.method != "matrix"
    fitted = _line if as_line else _general
    points, responses = split_points(question, design, wanted.at)
    if responses and not wanted.both_lines:
        raise InputError(
            f"--at gives a value of the response, {_name(design.response)}. To estimate the predictor from it, "
            "add --both-lines, which fits the line of x on y."
        )
    fit = fitted(question, design, replace(wanted, at=points[0] if points else None))
    decoding = [_decoding(codes, design, wanted, as_line)] if codes else []
    back = list(filter(None, [way_back_piece(design.response, codes) if points else None]))
    pieces = [*opening, fit[0], *decoding, *fit[1:], *back]
    for number, point in enumerate(points[1:], 2):
        again = fitted(question, design, replace(wanted, at=point))
        pieces.append(further_piece(number, again[:1], [*again[1:], *back]))
    for number, value in enumerate(responses, 1):
        piece = x_from_y_piece(replace(question, codes=codes), design, value)
        pieces.append(piece if number == 1 else further_piece(number, [fit[0], *decoding], [piece]))
    pieces.insert(1, trends.origin_piece(design, codes, "model"))
    if wanted.versus is not None:
        from symreg.regression.linear.comparison import comparison_piece

        smaller = question.smaller_design(wanted.versus, design)
        pieces += [comparison_piece(design, smaller), trends.origin_piece(smaller, codes, "smaller model")]
    if wanted.diagnostics:
        from symreg.regression.linear.residual_analysis import diagnostics_piece

        pieces.append(diagnostics_piece(design, assembled("", fit).work))
    return assembled(simple.TITLE if as_line else title_of(design), pieces)


def fit_linear(question: Question, designs: Sequence[Design], wanted: Wanted) -> Answer:
    """Several responses are fitted one after another, to the same rows."""
    if len(designs) == 1:
        return _answer(question, designs[0], wanted)
    answers = {f"[{_name(design.response)}]": _answer(question, design, wanted) for design in designs}

    def write(page: Page) -> None:
        page.say("Each response has its own least squares fit, with the same matrix $X$.")
        for (suffix, answer), design in zip(answers.items(), designs, strict=True):
            if page.find is None or any(key.endswith(suffix) for key in page.find):
                page.section("Response: {y}", part=True, y=lay_out(design.response))
                answer.write(page.on(answer.work, suffix))

    first = next(iter(answers.values()))
    parts = {suffix: answer.work for suffix, answer in answers.items()}
    return replace(first, title="Regression with several responses", write=write, based_on=None, parts=parts)
