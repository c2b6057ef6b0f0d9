"""A scatter diagram or residual plot made of characters."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from symreg.core.plots import Plot, ResidualPlot, ScatterPlot, Series
from symreg.render.axes import Axis, axis_over, drawable, floats
from symreg.render.screen import Screen, display_width, padded

_COLUMNS = 52
_SCATTER_ROWS, _RESIDUAL_ROWS = 12, 9
_POINT, _TRACE = "●", "∙"
_GROUP_MARKS = "●x+#*@%&"

Points = list[tuple[float, float]]


def sketch(plot: Plot, screen: Screen, width: int) -> list[str]:
    """No lines at all for a plot that characters cannot show."""
    match plot:
        case ScatterPlot(x_name, y_name, x, y):
            points = _points(x, y)
            curves = [_points(curve.x, curve.y) for curve in plot.curves]
            marks = [_POINT] * len(points)
            key = dict(zip(_GROUP_MARKS, plot.groups, strict=False))
            for mark, (_, mask) in key.items():
                marks = [mark if member else other for member, other in zip(mask, marks, strict=True)]
            up = axis_over(y_name, (y for _, y in points), 0.03, 5)
            lines = _drawn(x_name, up, _SCATTER_ROWS, points, marks, curves, screen, width)
            legend = "; ".join(f"{mark} {name}" for mark, (name, _) in key.items())
            return lines + (screen.wrap((legend,), width) if lines and legend else [])
        case ResidualPlot(x_name, x, residuals):
            points = _points(x, residuals)
            up = axis_over("residual", (sign * y for _, y in points for sign in (1, -1)), 0, 5)
            return _drawn(x_name, up, _RESIDUAL_ROWS, points, [_POINT] * len(points), None, screen, width)
    return []


def _points(x: Series, y: Series) -> Points:
    return list(zip(floats(x), floats(y), strict=True))


def _ruled(axis: Axis, rows: int) -> tuple[Axis, int]:
    """The axis widened so that every tick falls on a row, and how many rows that takes."""
    if len(axis.ticks) < 2:
        return axis, rows
    (first, _), (second, _) = axis.ticks[:2]
    unit = (second - first) / max(1, round((axis.share(second) - axis.share(first)) * (rows - 1)))
    below, above = round((first - axis.low) / unit), round((axis.high - first) / unit)
    return replace(axis, low=first - below * unit, high=first + above * unit), below + above + 1


def _drawn(
    x_name: str,
    up: Axis,
    rows: int,
    points: Points,
    marks: list[str],
    curves: list[Points] | None,
    screen: Screen,
    width: int,
) -> list[str]:
    """With no curves, the line is drawn at zero."""
    if not all(drawable(x) and drawable(y) for x, y in points):
        return []
    up, rows = _ruled(up, rows)
    labels = {round(up.share(value) * (rows - 1)): screen.spell(label) for value, label in up.ticks}
    margin = max(map(len, labels.values()), default=0) + 1
    columns = min(_COLUMNS, width - margin - 2)
    along = axis_over(x_name, (x for x, _ in points), 0.04, max(2, columns // 8))
    canvas = [
        [screen.paint(screen.spell("─"), "faint") if curves is None and row == rows // 2 else " "] * columns
        for row in range(rows)
    ]

    def place(x: float, y: float) -> tuple[float, float]:
        return along.share(x) * (columns - 1), up.share(y) * (rows - 1)

    for curve in curves or ():
        path = [place(x, y) for x, y in curve if drawable(x) and drawable(y)]
        for (x0, y0), (x1, y1) in pairwise(sorted(path)):
            for column in range(max(0, round(x0)), min(columns, round(x1) + 1)):
                height = y0 + (y1 - y0) * (column - x0) / (x1 - x0) if x0 <= column < x1 else -1
                if -0.5 < height < rows - 0.5:
                    canvas[round(height)][column] = screen.paint(screen.spell(_TRACE), "cyan")
    crowd: Counter[tuple[int, int]] = Counter()
    for (x, y), mark in zip(points, marks, strict=True):
        column, row = map(round, place(x, y))
        row = min(max(row, 0), rows - 1)
        crowd[row, column] += 1
        shared = len(points) <= 60 and 1 < crowd[row, column] <= 9 and set(marks) == {_POINT}
        canvas[row][column] = screen.paint(str(crowd[row, column]) if shared else screen.spell(mark), "bold")
    lines = screen.wrap((up.name,), width)
    for row in reversed(range(rows)):
        edge = screen.paint(screen.spell("┤" if row in labels else "│"), "faint")
        lines.append(padded(labels.get(row, "") + " ", margin, False) + edge + "".join(canvas[row]))
    return lines + [" " * margin + line for line in _bottom(along, columns, screen)]


def _bottom(axis: Axis, columns: int, screen: Screen) -> list[str]:
    rule, figures = ["─"] * columns, ""
    for value, label in axis.ticks:
        column = round(axis.share(value) * (columns - 1))
        start = max(0, min(column + 1 - len(label) // 2, columns + 2 - len(label)))
        if not figures or start > len(figures):
            rule[column] = "┬"
            figures = figures.ljust(start) + label
    names = [
        " " * ((columns - display_width(line)) // 2 + 1) + line for line in screen.wrap((axis.name,), columns)
    ]
    return [screen.paint(screen.spell("└" + "".join(rule)), "faint"), screen.spell(figures), *names]
