"""The table of columns and totals in which a hand calculation is laid out."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.core.blocks import Table
from symreg.core.columns import Column
from symreg.core.equations import symbolic
from symreg.core.expressions import Expression
from symreg.core.markup import Hole, as_text
from symreg.core.maths import Text
from symreg.core.numbers import Number
from symreg.core.numerals import Numeral, Style, to_digits, to_places
from symreg.core.work import Work

MOST_ROWS = 30
_HEAD, _TAIL = 8, 3
_LONGEST_DATUM = 12  # digits


def shown_rows(length: int) -> list[int | None]:
    """The rows that a table prints, with None where the middle of a long one is left out."""
    if length <= MOST_ROWS:
        return list(range(length))
    return [*range(_HEAD), None, *range(length - _TAIL, length)]


def column_numerals(values: Sequence[Number], style: Style) -> list[Numeral]:
    """A column's figures: in full if all are short decimals, else to one number of places."""
    in_full = [to_digits(value, _LONGEST_DATUM) for value in values]
    if style.places is None and all(numeral.exact and numeral.decimal.adjusted() > -9 for numeral in in_full):
        lengths = [-int(numeral.decimal.as_tuple().exponent) for numeral in in_full]
        if max(lengths, default=0) <= 6 or max(numeral.digits for numeral in in_full) <= 7:
            return in_full
    places = style.places_for(list(values))
    numerals = [style.numeral(value) if places is None else to_places(value, places) for value in values]
    return [
        to_digits(value, 1) if value and not numeral.decimal else numeral
        for value, numeral in zip(values, numerals, strict=True)
    ]


def worksheet(
    work: Work,
    expressions: Sequence[Expression],
    style: Style,
    labels: tuple[Hole, Sequence[Hole]] | None,
    untotalled: Sequence[Expression],
) -> Table:
    """Columns that are undefined are left out."""
    values = [(expression, work.evaluate(expression)) for expression in expressions]
    columns = [(expression, value) for expression, value in values if isinstance(value, Column)]
    length = len(columns[0][1])
    rows = shown_rows(length)
    heading, names = labels or ("", None)
    first: list[Text] = [("⋮",) if row is None else as_text(names[row]) if names else () for row in rows]
    printed: list[list[Text]] = [[as_text(heading), *first, ("Total",)]]
    adds_up = True
    for expression, column in columns:
        totalled = expression not in untotalled
        cells = [column[row] for row in rows if row is not None]
        numerals = column_numerals([*cells, column.total()] if totalled else cells, style)
        if totalled and None not in rows:
            adds_up &= sum((cell.value for cell in numerals[:-1]), Fraction(0)) == numerals[-1].value
        figures = iter(numerals)
        body: list[Text] = [("⋮",) if row is None else (next(figures).math,) for row in rows]
        printed.append(
            [(symbolic(work.sheet, expression),), *body, (next(figures).math,) if totalled else ()]
        )
    header, *lines, totals = zip(*printed, strict=True)
    caption: Text = ()
    if None in rows:
        caption = (f"{len(rows) - 1} of the {length} rows are shown. The totals are over all of them.",)
    elif not adds_up:
        caption = ("The totals are of the unrounded values.",)
    return Table(header, tuple(lines), totals if any(totals[1:]) else None, 1, caption)
