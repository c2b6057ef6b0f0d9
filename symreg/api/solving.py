"""The `solve` command."""

import re
from collections.abc import Iterable, Mapping
from fractions import Fraction
from typing import Annotated

from symreg.api.commands import command
from symreg.api.options import Alpha, Alternative, Option, read_level
from symreg.core.answers import Answer
from symreg.core.errors import InputError
from symreg.core.significance import TAIL_OF_ALTERNATIVE
from symreg.reading.keys import find_key
from symreg.reading.lists import read_assignments, read_items, read_numbers
from symreg.reading.numbers import read_number
from symreg.regression.coding import read_codes
from symreg.tutor.solving import answer_of
from symreg.tutor.solving.givens import MOST_PREDICTORS
from symreg.tutor.solving.letters import read_data
from symreg.tutor.solving.lines import read_lines
from symreg.tutor.solving.predictions import read_point
from symreg.tutor.solving.questions import Question, Source

MOST_GIVENS = 150
MOST_CORRECTIONS = 30


@command
def solve(
    givens: Annotated[
        object,
        Option(
            "Givens",
            "What the question gives, such as n=10 Σxy=1550.2 r=0.8.",
            "KEY=VALUE ...",
            kind="arguments",
        ),
    ] = None,
    *,
    at: Annotated[
        object, Option("Predict at", 'Predict y at "x=20", x at "y=50", or y at "x1=3, x2=5".')
    ] = None,
    line: Annotated[
        object,
        Option("Regression lines", "A regression line; give it twice for both.", "EQUATION", kind="repeated"),
    ] = None,
    x: Annotated[object, Option("x values", "Data, with a letter for each missing value.", "LIST")] = None,
    y: Annotated[object, Option("y values", "Data, with a letter for each missing value.", "LIST")] = None,
    remove: Annotated[
        object,
        Option("Take out", "A wrong or dropped pair, or rank difference.", '"X Y"', kind="repeated"),
    ] = None,
    add: Annotated[
        object,
        Option("Put in", "A right or new pair, or rank difference.", '"X Y"', kind="repeated"),
    ] = None,
    code: Annotated[
        object,
        Option("Coding", 'How x or y was coded: "x = (t - 20)/5".', "EQUATION", kind="repeated"),
    ] = None,
    letters: Annotated[
        object,
        Option(
            "Letters",
            'Other names for x and y, in that order: "t g" for Stt, Stg and Σg.',
            "LIST",
        ),
    ] = None,
    xtx: Annotated[object, Option("X'X", "The matrix X'X, with ; between its rows.", "TABLE")] = None,
    inverse: Annotated[object, Option("Inverse of X'X", "The inverse of X'X, instead.", "TABLE")] = None,
    xty: Annotated[object, Option("X'y", "The vector X'y. Give y'y as the key yty.", "LIST")] = None,
    null: Annotated[
        object, Option("Null value", 'Test against a value other than 0: "b1=1" or "rho=0.5".')
    ] = None,
    divisor: Annotated[
        str,
        Option("Divisor", "The divisor of variances and the covariance.", choices=("n-1", "n")),
    ] = "n-1",
    alpha: Alpha = "0.05",
    alternative: Alternative = "two-sided",
    **figures: object,
) -> Answer:
    """Work out all that follows from sums, summaries, lines or a partial printout.

    Example: symreg solve mean_x=108 sd_x=99 mean_y=129 sd_y=113 r=0.636 --at 103
    """
    named = [*_figures(givens), *figures.items()]
    codes = read_codes(code) if code is not None else {}
    own = _letters(letters)
    sources = []
    if lines := _repeated(line):
        sources.append(read_lines([str(each) for each in lines], own))
    if x is not None or y is not None:
        sources.append(read_data(x, y))
    if any(each is not None for each in (xtx, inverse, xty)):
        sources.append(_matrices(xtx, inverse, xty, named))
    if not named and not sources:
        raise InputError("Give what the question gives, as in: symreg solve n=10 Sxx=568 Sxy=2840 Syy=15730.")
    if sources and (_repeated(remove) or _repeated(add)):
        raise InputError(
            "--remove and --add correct sums and summaries. Solve the lines, data or matrices first, "
            "and give what you find as keys."
        )
    if len(named) > MOST_GIVENS:
        raise InputError(f"There are more than the limit of {MOST_GIVENS} givens.")
    if at is not None:
        sources.append(read_point(at, codes, own))
    nulls = _nulls(null)
    if abs(null_r := nulls.pop("rho", Fraction(0))) >= 1:
        raise InputError("--null: the correlation to test against must be strictly between −1 and 1.")
    return answer_of(
        Question(
            named,
            sources,
            codes,
            nulls,
            _observations(remove, "--remove"),
            _observations(add, "--add"),
            read_level(alpha),
            TAIL_OF_ALTERNATIVE[alternative],
            divisor,
            own,
            null_r,
        )
    )


def _figures(givens: object) -> list[tuple[str, object]]:
    """The shell splits sum xy = 5 into four words, which are put together again here."""
    if givens is None or isinstance(givens, Mapping):
        return [(str(name), value) for name, value in (givens or {}).items()]
    words = [str(word) for word in givens] if isinstance(givens, list | tuple) else [str(givens)]
    items: list[str] = []
    for word in words:
        unfinished = items and not re.search(r"=\s*\S", items[-1])
        items[-1:] = [f"{items[-1]} {word}"] if unfinished else [*items[-1:], word]
    return [*read_assignments(items, "solve")]


def _letters(typed: object) -> list[str]:
    letters = [] if typed is None else read_items(typed, "--letters")
    distinct = {letter.casefold() for letter in letters if re.fullmatch(r"[^\W\d_]{1,20}", letter)}
    if typed is not None and not len(letters) == len(distinct) == 2:
        raise InputError('--letters takes two different names, the predictor first, as in --letters "t g".')
    if letters and (letters[0].casefold() == "y" or letters[1].casefold() == "x"):
        raise InputError(
            "--letters cannot make y the predictor or x the response. The line of x on y is b_xy and a_xy, "
            'and --at "y=50" predicts from it.'
        )
    return letters


def _repeated(values: object) -> list[object]:
    """An option that may be given several times: a list of them, or one string with ; or a line break between."""
    several = isinstance(values, Iterable) and not isinstance(values, str)
    items = [*values] if several and isinstance(values, Iterable) else [] if values is None else [values]
    pieces = (re.split(r"[;\n]", item) if isinstance(item, str) else [item] for item in items)
    return [piece for each in pieces for piece in each if str(piece).strip()]


def _observations(values: object, what: str) -> list[list[Fraction]]:
    one_pair = isinstance(values, tuple) and not any(isinstance(each, Iterable) for each in values)
    rows = [read_numbers(each, what) for each in ([values] if one_pair and values else _repeated(values))]
    if len(rows) > MOST_CORRECTIONS:
        raise InputError(f"{what} is given more than the limit of {MOST_CORRECTIONS} times.")
    return rows


def _nulls(null: object) -> dict[str, Fraction]:
    if null is None:
        return {}
    pairs = (
        read_assignments(null, "--null")
        if isinstance(null, Mapping) or "=" in str(null)
        else [("b1", str(null))]
    )
    coefficients = ["rho", *(f"b{j}" for j in range(MOST_PREDICTORS + 1))]
    nulls = {}
    for name, value in pairs:
        if (key := find_key(name, coefficients)) is None:
            raise InputError(
                f'--null takes a value for a coefficient, as in "b1=1" or "rho=0.5", not for {name!r}.'
            )
        nulls[key] = read_number(value, "--null")
    return nulls


def _matrices(xtx: object, inverse: object, xty: object, named: list[tuple[str, object]]) -> Source:
    from symreg.reading.tables import read_matrix
    from symreg.tutor.solving.matrices import read_matrices

    if (xtx is None) == (inverse is None) or xty is None:
        raise InputError("Give --xty with one of --xtx and --inverse.")
    square = read_matrix(xtx, "--xtx") if inverse is None else read_matrix(inverse, "--inverse")
    counts = [read_number(value, name) for name, value in named if find_key(name, ["n"])]
    ones = inverse is not None or not counts or counts[:1] == [entry for row in square for entry in row][:1]
    return read_matrices(square, read_numbers(xty, "--xty"), inverse is not None, ones)
