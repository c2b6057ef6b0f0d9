"""The `regress` command."""

from dataclasses import replace
from typing import Annotated, Unpack

from symreg.api.commands import command
from symreg.api.options import Alpha, Alternative, Data, DecimalMark, Option, Presentation, SheetName
from symreg.core.answers import Answer
from symreg.core.significance import TAIL_OF_ALTERNATIVE
from symreg.reading.frames import frame_of_lists, read_frame
from symreg.reading.numbers import read_number, read_probability
from symreg.regression.simple import LineProblem, fit_line


@command
def regress(
    model: Annotated[object, Option("Model", "A formula or an equation.", "MODEL", kind="argument")] = None,
    data: Data = None,
    *,
    x: Annotated[object, Option("x values", "The values of the predictor.", "LIST")] = None,
    y: Annotated[object, Option("y values", "The values of the response.", "LIST")] = None,
    at: Annotated[object, Option("Predict at", "Predict at this value of x.")] = None,
    alpha: Alpha = "0.05",
    alternative: Alternative = "two-sided",
    sheet: SheetName = None,
    decimal: DecimalMark = None,
    **_: Unpack[Presentation],
) -> Answer:
    """Fit a line or a curve by least squares, with all the working.

    Example: symreg regress --x "1 2 3 4 5" --y "3 7 5 11 14" --at 4
    """
    data = model if data is None else data
    frame = frame_of_lists({"x": x, "y": y}, decimal) if data is None else read_frame(data, sheet, decimal)
    x_name, y_name, note = frame.pair()
    rows = frame.select([x_name, y_name])
    problem = LineProblem(
        rows.numbers[x_name],
        rows.numbers[y_name],
        x_name,
        y_name,
        read_probability(alpha, "--alpha"),
        TAIL_OF_ALTERNATIVE[alternative],
        None if at is None else read_number(at, "--at"),
    )
    return replace(fit_line(problem), notes=(*filter(None, [note]), *rows.notes))
