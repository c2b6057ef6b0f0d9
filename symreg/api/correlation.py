"""The `correlate` command."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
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
)
from symreg.core.answers import Answer
from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError
from symreg.core.expressions import Call, Expression, Name, names_in
from symreg.core.layout import lay_out
from symreg.core.significance import TAIL_OF_ALTERNATIVE
from symreg.reading.cells import is_word
from symreg.reading.classes import read_classes
from symreg.reading.frames import Frame, Selection, frame_of_lists, read_frame
from symreg.reading.lists import read_assignments
from symreg.reading.models import FormulaModel, read_model
from symreg.reading.names import listed
from symreg.reading.numbers import read_number
from symreg.reading.tables import read_count_table
from symreg.regression.correlation.grouped import FrequencyTable, correlate_table
from symreg.regression.correlation.partial import MOST_VARIABLES, correlate_several
from symreg.regression.correlation.pearson import Question, correlate_pairs
from symreg.regression.correlation.ranks import places_in
from symreg.regression.correlation.spearman import correlate_judges, correlate_ranks
from symreg.regression.linear.design import transformed
from symreg.render.linear import linear

_PLACE = re.compile(r"=?(\d+)(?:st|nd|rd|th)?=?", re.IGNORECASE)
_ROMAN = [
    "X" * tens + units
    for tens in range(4)
    for units in ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"]
][1:]


@command
def correlate(
    model: Annotated[
        object, Option("Columns", 'The columns to use: "y ~ x", or "y ~ a + b".', "MODEL", kind="argument")
    ] = None,
    data: Data = None,
    *,
    x: Annotated[object, Option("x values", "Scores, ranks, or names in order.", "LIST")] = None,
    y: Annotated[
        object, Option("y values", "Scores, ranks, or the same names in another order.", "LIST")
    ] = None,
    rank: Annotated[bool, flag("Spearman's rank correlation", "Spearman's rank correlation.")] = False,
    table: Annotated[
        object,
        Option("Frequency table", "A two-way frequency table: columns are x, rows are y.", "TABLE"),
    ] = None,
    rows: Annotated[object, Option("Row classes", 'The classes of y: "20-30 30-40".', "CLASSES")] = None,
    cols: Annotated[object, Option("Column classes", "The classes of x.", "CLASSES")] = None,
    null: Annotated[
        object, Option("Correlation under H₀", "Test Pearson's r against this value, not 0.")
    ] = None,
    test: Annotated[
        str | None,
        Option(
            "Test of ranks",
            "With --rank: the exact test, or the t approximation.",
            choices=("exact", "t"),
        ),
    ] = None,
    method: Annotated[
        str | None,
        Option(
            "Worksheet",
            "Pearson's r from deviations or from raw sums.",
            choices=("deviations", "sums"),
        ),
    ] = None,
    alpha: Alpha = "0.05",
    alternative: Alternative = "two-sided",
    sheet: SheetName = None,
    decimal: DecimalMark = None,
    **_: Unpack[Presentation],
) -> Answer:
    """Work out a correlation and test it: Pearson's, Spearman's, or partial and multiple.

    Example: symreg correlate --x "1 2 3 4 5" --y "3 7 5 11 14" --rank
    """
    question = Question(alpha=read_level(alpha), tail=TAIL_OF_ALTERNATIVE[alternative], null=_read_null(null))
    if x is None and y is None and not any(each is None or isinstance(each, str) for each in (model, data)):
        x, y, model, data = model, data, None, None  # correlate(xs, ys)
    if not (isinstance(model, str) and "\n" not in model and set(model) & set("~=")) and model is not None:
        model, data = data, model
    if sum(form is not None for form in (data, table, y if x is None else x)) != 1:
        raise InputError(
            "Give the data in one form: --x and --y, or a FILE, or --table with --rows and --cols."
        )
    if table is not None or rows is not None or cols is not None:
        _refuse("a frequency table", {"--rank": rank, "--test": test, "--method": method, "A model": model})
        if x is not None:
            raise InputError("--rows and --cols are the classes of a frequency table. Give it with --table.")
        source = Path(data) if isinstance(data, str) and "\n" not in data else data
        return _from_table(source if table is None else table, rows, cols, question, sheet, decimal)
    frame = frame_of_lists({"x": x, "y": y}, decimal) if data is None else read_frame(data, sheet, decimal)
    variables, note = _variables(frame, model)
    names = [linear(lay_out(each)) if not isinstance(each, Name) else each.key for each in variables]
    used = list(dict.fromkeys(name for each in variables for name in names_in(each)))
    question = replace(question, x_name=names[0], y_name=names[1])
    frame = _with_places_as_numbers(frame, used)
    if len(used) == 2 and names == used and not any(map(frame.is_numeric, used)):
        _refuse("two orderings of names", {"--null": question.null, "--method": method})
        first, second = map(frame.cells, used)
        _require_pairs(len(first))
        answer = correlate_ranks(*places_in(first, second, (used[0], used[1])), question, test, first)
        return replace(answer, notes=tuple(filter(None, [note])))
    chosen = _selected(frame, used)
    _require_pairs(len(chosen.rows))
    columns = [transformed(each, chosen) for each in variables]
    if model is None and (left_out := [name for name in frame.names if name not in used]):
        note += f" No model was given, so the correlation leaves out {listed(left_out)}."
    if model is None and len(columns) > 2 and not rank:
        note += f' {names[0]} is taken as the response. To choose another, give a model such as "y ~ a + b".'
    answer = _from_columns(dict(zip(names, columns, strict=True)), question, rank, test, method)
    return replace(answer, notes=(*filter(None, [note.strip()]), *chosen.notes))


def _with_places_as_numbers(frame: Frame, used: Sequence[str]) -> Frame:
    """1st, 2nd, 3= and IV are ranks. Read as names in order, they would give another coefficient."""
    for name in used if len(frame.data) <= LONG else ():
        places = [_PLACE.fullmatch(cell) for cell in frame.cells(name)]
        if all(places) and any(place and place[1] != place[0] for place in places):
            frame = frame.with_list(name, [place[1] for place in places if place])
        elif (numerals := [cell.upper() for cell in frame.cells(name)]) and {*numerals} <= {*_ROMAN}:
            frame = frame.with_list(name, [str(_ROMAN.index(numeral) + 1) for numeral in numerals])
    return frame


def _selected(frame: Frame, used: Sequence[str]) -> Selection:
    try:
        return frame.select(used)
    except InputError:
        for name in used:
            if not frame.is_numeric(name) and all(map(is_word, frame.cells(name))):
                raise InputError(
                    f"{name} holds words, and a correlation needs numbers. If they are grades, give a number "
                    "for each, such as 5 for A and 4 for B, with --rank."
                ) from None
        raise


def _read_null(null: object) -> Fraction:
    """0.5, or rho=0.5."""
    if isinstance(null, dict) or "=" in str(null):
        pairs = read_assignments(null, "--null")
        if len(pairs) != 1 or pairs[0][0].casefold() not in ("r", "rho", "ρ"):
            raise InputError('--null takes the correlation under H₀, as in --null 0.5 or --null "rho=0.5".')
        null = pairs[0][1]
    value = Fraction(0) if null is None else read_number(null, "--null")
    if not -1 < value < 1:
        raise InputError(f"--null is a correlation, so it must be strictly between −1 and 1, not {null}.")
    return value


def _refuse(problem: str, options: Mapping[str, object]) -> None:
    for option, given in options.items():
        if given:
            raise InputError(f"{option} does not apply to {problem}. Leave it out.")


def _require_pairs(count: int) -> None:
    if count < 2:
        raise InputError(f"A correlation needs at least 2 pairs of values, and the data have {count}.")


def _variables(frame: Frame, model: object) -> tuple[list[Expression], str]:
    """x and then y; or, of three or more, the response first. Also a sentence on any choice that was made."""
    numeric = [name for name in frame.variables if model is None and frame.is_numeric(name)]
    if model is None and (len(numeric) < 3 or {"x", "y"} <= set(frame.names)):
        x, y, note = frame.pair()
        return [Name(x), Name(y)], note
    variables: list[Expression] = [*map(Name, numeric)]
    if model is not None:
        read = read_model(str(model), frame.names)
        plain = (
            isinstance(read, FormulaModel)
            and len(read.responses) == 1
            and all(len(term) == 1 for term in read.terms)
        )
        if not isinstance(read, FormulaModel) or not plain or not read.terms:
            raise InputError(
                'Name the columns to correlate as "y ~ x", or "y ~ a + b" for partial correlation.'
            )
        others = [term[0] for term in read.terms]
        if any(isinstance(each, Call) and each.function == "category" for each in others):
            raise InputError(
                "A category has no correlation. Use regress, or independence for two categories."
            )
        x_first = len(others) == 1 and read.responses[0] != Name("x") and others[0] != Name("y")
        variables = [*others, *read.responses] if x_first else [*read.responses, *others]
        if len(set(variables)) < len(variables):
            raise InputError("The model names one variable twice. Name different columns.")
    if len(variables) > MOST_VARIABLES:
        raise InputError(
            f"There are {len(variables)} variables, and correlate takes at most {MOST_VARIABLES}. "
            'Choose some with a model such as "y ~ a + b".'
        )
    return variables, ""


def _from_columns(
    columns: Mapping[str, Column], question: Question, rank: bool, test: str | None, method: str | None
) -> Answer:
    x, y, *more = columns.values()
    if rank:
        _refuse("a rank correlation", {"--null": question.null, "--method": method})
        return correlate_judges(columns, question, test) if more else correlate_ranks(x, y, question, test)
    _refuse("Pearson's r; it goes with --rank", {"--test exact": test == "exact"})
    if more:
        _refuse("partial and multiple correlation", {"--null": question.null, "--method": method})
        return correlate_several(columns, question)
    return correlate_pairs(x, y, question, method)


def _from_table(
    source: object, rows: object, cols: object, question: Question, sheet: str | None, decimal: str | None
) -> Answer:
    read = read_count_table(source, sheet, decimal)
    rows, cols = (read.rows if rows is None else rows), (read.columns if cols is None else cols)
    if rows is None or cols is None:
        raise InputError('A frequency table needs its classes, as in --rows "20-30 30-40" --cols "0-5 5-10".')
    table = FrequencyTable(read.counts, read_classes(rows, "--rows"), read_classes(cols, "--cols"))
    question = replace(question, x_name=read.column_name or "x", y_name=read.row_name or "y")
    return replace(correlate_table(table, question), notes=read.notes)
