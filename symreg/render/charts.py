"""What each kind of plot is made of: its axes and its layers.

Nothing depends on colour alone: series also differ in lightness, marker, dashes or hatching.
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np

from symreg.core.columns import Column
from symreg.core.plots import (
    CountsPlot,
    DensityPlot,
    HeatPlot,
    NormalPlot,
    Plot,
    ResidualPlot,
    ScatterPlot,
    Series,
)
from symreg.render.axes import LARGEST, Axis, axis_over, floats
from symreg.render.layers import (
    BLUE,
    GREY,
    INK,
    RED,
    Array,
    Chart,
    Dashes,
    Dots,
    Layer,
    Marker,
    Patch,
    Stroke,
    Words,
)

_MARKERS: tuple[Marker, ...] = ("circle", "square", "triangle", "diamond", "pentagon")
_DASHES: tuple[Dashes, ...] = ("solid", "dashed", "dotted", "dashdotted")
_SERIES = (BLUE, "c2570c", "1d6b35", "7b3294", GREY)
_BANDS = ("dbe6f2", "abc4de")
_DENSITIES = ("9aa8b8", "68809a", "35516f", "0c2238")  # a cell with few points, up to the fullest
_MOST_DOTS = 1500
_MOST_RESIDUALS_DRAWN = 60
_MOST_BARS = 40
_LONGEST_NAME = 22


@np.errstate(all="ignore")
def chart_of(plot: Plot, cells: int) -> Chart:
    """A crowd of points is shown by its density, on a grid that is `cells` wide."""
    match plot:
        case ScatterPlot():
            chart = _scatter(plot)
        case ResidualPlot():
            chart = _residuals(plot)
        case NormalPlot():
            chart = _normal(plot)
        case CountsPlot():
            chart = _counts(plot)
        case HeatPlot():
            chart = _heat(plot)
        case DensityPlot():
            chart = _density(plot)
    layers: list[Layer] = []
    many = sum(len(layer.x) for layer in chart.layers if isinstance(layer, Dots)) > 100
    for layer in chart.layers:
        if isinstance(layer, Dots) and (np.abs([layer.x, layer.y]) >= LARGEST).any():
            middle = np.array([0.5])
            blank = (replace(axis, ticks=()) for axis in (chart.along, chart.up))
            return Chart(
                next(blank), next(blank), (Words(middle, middle, "The values are too large to draw."),)
            )
        x, y = (
            np.clip((values - axis.low) / (axis.high - axis.low), -8, 8)
            for values, axis in ((layer.x, chart.along), (layer.y, chart.up))
        )
        placed = replace(layer, x=x, y=y)
        if isinstance(placed, Dots):
            layers += _thinned(replace(placed, size=2.8) if many else placed, cells)
        else:
            layers.append(placed)
    return replace(chart, layers=tuple(layers))


def _array(series: Series) -> Array:
    try:
        return series.floats() if isinstance(series, Column) else np.asarray(series, dtype=np.float64)
    except OverflowError:
        return np.array(floats(series))


def _axis(name: str, *arrays: Array) -> Axis:
    kept = [array[np.abs(array) < LARGEST] for array in arrays]
    return axis_over(name, [float(end) for array in kept if array.size for end in (array.min(), array.max())])


def _named(name: str, labels: Sequence[str]) -> Axis:
    every = -(-len(labels) // 20)
    short = [label if len(label) <= _LONGEST_NAME else label[: _LONGEST_NAME - 1] + "…" for label in labels]
    return Axis(name, -0.5, len(labels) - 0.5, tuple(enumerate(short))[::every])


def _thinned(dots: Dots, cells: int) -> list[Dots]:
    """One dot for each cell that holds any point, darker where it holds more, so that no outlier is lost."""
    inside = (np.abs(dots.x - 0.5) <= 0.5) & (np.abs(dots.y - 0.5) <= 0.5)
    x, y = dots.x[inside], dots.y[inside]
    if len(x) <= _MOST_DOTS:
        return [replace(dots, x=x, y=y)]
    rows = cells * 3 // 5
    counts = np.bincount(np.rint(x * cells).astype(int) * (rows + 1) + np.rint(y * rows).astype(int))
    (filled,) = counts.nonzero()
    across, upward = np.divmod(filled, rows + 1)
    thin = replace(dots, x=across / cells, y=upward / rows, size=max(2, 400 / cells))
    if dots.name:
        return [thin]
    shades = (np.log(counts[filled]) / np.log(counts.max() + 1) * len(_DENSITIES)).astype(int)
    return [
        replace(thin, x=thin.x[shades == shade], y=thin.y[shades == shade], colour=colour)
        for shade, colour in enumerate(_DENSITIES)
    ]


def _uprights(x: Array, start: Array, end: Array) -> Stroke:
    gaps = np.full(len(x), np.nan)
    return Stroke(
        np.column_stack([x, x, gaps]).ravel(), np.column_stack([start, end, gaps]).ravel(), GREY, width=0.7
    )


def _haloed(*strokes: Stroke) -> list[Stroke]:
    """A white edge keeps a line visible over a crowd of dots."""
    halos = [
        replace(each, colour="ffffff", name="", dashes="solid", width=each.width + 1.4) for each in strokes
    ]
    return [*halos, *strokes]


def _box(left: float, right: float, bottom: float, top: float, colour: str) -> Patch:
    return Patch(np.array([left, right, right, left]), np.array([bottom, bottom, top, top]), colour)


def _scatter(plot: ScatterPlot) -> Chart:
    x, y = _array(plot.x), _array(plot.y)
    layers: list[Layer] = []
    edges: list[Stroke] = []
    bands = plot.bands() if callable(plot.bands) else plot.bands
    for band, colour in zip(bands, _BANDS[-len(bands) :], strict=False):
        grid = _array(band.x)
        edge = np.concatenate([_array(band.low), _array(band.high)[::-1]])
        patch = Patch(np.concatenate([grid, grid[::-1]]), edge, colour, band.name)
        layers.append(patch)
        # A crowd would hide a shaded band, so its edges are drawn on top.
        x_edges, y_edges = (np.insert(values, len(grid), np.nan) for values in (patch.x, patch.y))
        edges.append(Stroke(x_edges, y_edges, RED, band.name, _DASHES[1 + len(edges) % 3], 1))
    if plot.fitted is not None and len(x) <= _MOST_RESIDUALS_DRAWN:
        layers.append(replace(_uprights(x, y, _array(plot.fitted)), name="residuals"))
    lines = [
        Stroke(
            _array(curve.x),
            _array(curve.y),
            _SERIES[index % len(_SERIES)],
            curve.name,
            _DASHES[index % len(_DASHES)],
        )
        for index, curve in enumerate(plot.curves)
    ]
    # A pole in a curve, or a very wide band, must not squeeze the data into a corner.
    data = _axis("", y)
    reach = data.high - data.low
    near = [np.clip(layer.y, data.low - reach, data.high + reach) for layer in (*layers, *lines)]
    groups = [(name, _array(mask) > 0) for name, mask in plot.groups]
    dots = [
        Dots(
            x[mask],
            y[mask],
            _SERIES[index % len(_SERIES)],
            name,
            _MARKERS[(index + index // 5) % len(_MARKERS)],
        )
        for index, (name, mask) in enumerate(groups)
    ] or [Dots(x, y)]
    if len(x) > _MOST_DOTS:
        lines = lines if groups else [replace(line, colour=RED) for line in lines]
        layers = [*dots, *_haloed(*edges, *lines)]
    else:
        layers += [*lines, *dots]
    return Chart(
        _axis(plot.x_name, x, *(line.x for line in lines)), _axis(plot.y_name, y, *near), tuple(layers)
    )


def _residuals(plot: ResidualPlot) -> Chart:
    x, residuals = _array(plot.x), _array(plot.residuals)
    along = _axis(plot.x_name, x)
    layers: list[Layer] = [Dots(x, residuals)]
    if plot.joined and len(x) <= 200:
        layers.insert(0, Stroke(x, residuals, GREY, width=0.7))
    zero = Stroke(np.array([along.low, along.high]), np.zeros(2), dashes="dashed", width=1)
    layers += _haloed(zero) if len(x) > _MOST_DOTS else [zero]
    return Chart(along, _axis("residual", residuals, -residuals), tuple(layers))


def _normal(plot: NormalPlot) -> Chart:
    ordered = np.sort(_array(plot.residuals))
    n = len(ordered)
    ranks = np.arange(n)
    if n > _MOST_DOTS:
        # Every point in the far tails, where they stand apart, and ever fewer towards the middle.
        half = np.geomspace(1, n / 2, _MOST_DOTS // 3).astype(int) - 1
        ranks = np.unique(np.concatenate([half, n - 1 - half]))
    scores = np.array([NormalDist().inv_cdf((rank + 0.625) / (n + 0.25)) for rank in ranks])  # Blom's
    ends = scores[[0, -1]]
    line = Stroke(
        ends, ordered.mean() + ends * (ordered.std(ddof=1) if n > 1 else 0), dashes="dashed", width=1
    )
    return Chart(
        _axis("normal score", scores),
        _axis("residual", ordered, line.y),
        (line, Dots(scores, ordered[ranks])),
    )


def _counts(plot: CountsPlot) -> Chart:
    observed, expected = _array(plot.observed), _array(plot.expected)
    layers: list[Layer] = []
    if len(observed) > _MOST_BARS:
        places = np.arange(len(observed), dtype=np.float64)
        shown = slice(None, None, -(-len(places) // _MOST_DOTS))
        layers += [
            Dots(places, observed, name="observed"),
            Stroke(places[shown], expected[shown], name="expected"),
        ]
    else:
        for place, (seen, due) in enumerate(zip(observed, expected, strict=True)):
            first, second = (
                _box(place - 0.38, place, 0, seen, BLUE),
                _box(place, place + 0.38, 0, due, _BANDS[0]),
            )
            layers.append(replace(first, name="" if place else "observed", outlined=True))
            layers.append(replace(second, name="" if place else "expected", outlined=True, hatched=True))
    up = replace(_axis("frequency", observed, expected, np.zeros(1)), low=0)
    return Chart(_named(plot.name, plot.classes), up, tuple(layers))


def _heat(plot: HeatPlot) -> Chart:
    values = np.nan_to_num(np.array(plot.residuals, dtype=np.float64))[::-1]
    strength = np.abs(values) / max(3, np.abs(values).max())
    layers: list[Layer] = []
    for (row, column), value in np.ndenumerate(values):
        depth = float(strength[row, column])
        full = bytes.fromhex(BLUE if value > 0 else RED)
        colour = bytes(round(255 + (part - 255) * depth) for part in full).hex()
        cell = _box(column - 0.49, column + 0.49, row - 0.48, row + 0.48, colour)
        # Where there is no room to print the signs, hatching tells the negative cells in greyscale.
        numbered = len(plot.columns) <= 8 and len(plot.rows) <= 12
        layers.append(replace(cell, hatched=bool(value < 0) and not numbered))
        if numbered:
            text = (f"{value:+.2f}" if abs(value) < 100 else f"{value:+.0f}").replace("-", "−")
            ink = "ffffff" if depth > 0.62 else INK
            layers.append(
                Words(np.array([column]), np.array([row]), text if abs(value) >= 0.005 else "0.00", ink)
            )
    along, up = (
        _named(plot.column_name or "column", plot.columns),
        _named(plot.row_name or "row", plot.rows[::-1]),
    )
    return Chart(along, up, tuple(layers), min(max(0.2 * len(plot.rows), 0.5), 1.5))


def _about(value: float) -> str:
    return (f"{value:.0f}" if 1000 <= abs(value) < 1e9 else f"{value:#.4g}").replace("-", "−")


def _density(plot: DensityPlot) -> Chart:
    x, y = _array(plot.curve.x), _array(plot.curve.y)
    # With 1 df the curve has no top, and its first few points would flatten all the rest.
    heights = y[np.isfinite(y)]
    top = 1.1 * float(heights[3:].max() if heights[0] > 1.5 * heights[3] else heights.max())
    along = axis_over(plot.name, (x[0] if x[0] < 0 or x[0] > x[-1] / 50 else 0, x[-1]), 0)
    up = axis_over("density", (0, top), 0, 5)
    layers: list[Layer] = []
    critical = ", ".join(_about(edge) for edge in (plot.shaded_below, plot.shaded_above) if edge is not None)
    for edge, end in ((plot.shaded_below, x[0]), (plot.shaded_above, x[-1])):
        if edge is not None:
            edge = edge if plot.rejection else float(np.clip(edge, x[0], x[-1]))
            under = np.linspace(edge, end, 40)
            outline = np.concatenate([[0], np.interp(under, x, y), [0]])
            name = "" if layers else "rejection region" if plot.rejection else "tail area"
            layers.append(
                Patch(np.concatenate([[edge], under, [end]]), outline, "e9b3af", name, hatched=True)
            )
        if edge is not None and plot.rejection:
            name = "" if len(layers) > 1 else f"critical {plot.name} ≈ {critical}"
            layers.append(Stroke(np.array([edge, edge]), np.array([0, top * 0.55]), RED, name, "dashed", 1))
    layers.append(Stroke(x, y))
    if plot.statistic is not None:
        share = along.share(plot.statistic)
        name = f"observed {plot.name} ≈ {_about(plot.statistic)}"
        at = along.low + min(max(share, 0.015), 0.985) * (along.high - along.low)
        if 0 <= share <= 1:
            layers.append(Stroke(np.full(2, plot.statistic), np.array([0, top * 0.75]), INK, name, width=2))
        else:
            marker: Marker = "rightward" if share > 1 else "leftward"
            layers.append(
                Dots(np.array([at]), np.array([top * 0.2]), INK, f"{name}, off the scale", marker, 8)
            )
    return Chart(along, up, tuple(layers))
