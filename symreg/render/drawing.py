"""Charts drawn on a matplotlib figure, in points.

A chart brings its own ticks and scale, so plain artists are enough. `Axes` and a layout engine would
take four times as long.
"""

import math
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox, Transform, TransformedBbox

from symreg.render.layers import INK, Chart, Dots, Layer, Marker, Patch, Stroke, Words

WIDTH = 340  # at this width the lettering can still be read on a phone
_HEIGHT = 160  # of the plot itself
_TYPE, _LINE, _TICK = 9, 12, 3.5
_SLANT = 40  # degrees
_SAMPLE = 24  # the room for a sample of a layer in the key
_MARKERS: dict[Marker, str] = {
    "circle": "o", "square": "s", "triangle": "^", "diamond": "D", "pentagon": "p", "leftward": "<", "rightward": ">"
}  # fmt: skip


def _width(text: str) -> float:
    font = FontProperties(size=_TYPE)
    return max(text_to_path.get_text_width_height_descent(line, font, False)[0] for line in text.split("\n"))


def _height(text: str) -> float:
    return _LINE * len(text.splitlines())


@dataclass
class Panel:
    """A chart with its lettering, and the margins that the lettering needs."""

    chart: Chart
    caption: str
    legible: Callable[[str], str]

    def __post_init__(self) -> None:
        chart = self.chart
        self.caption = self._wrapped(self.caption, 66)
        self.x_name, self.y_name = self._wrapped(chart.along.name, 52), self._wrapped(chart.up.name, 30)
        self.x_ticks, self.y_ticks = (
            [(axis.share(value), self.legible(label)) for value, label in axis.ticks]
            for axis in (chart.along, chart.up)
        )
        self.key = {index: self._wrapped(chart.layers[index].name, 56, lines=1) for index in chart.key}
        widest_x, widest_y = (
            max((_width(label) for _, label in ticks), default=0) for ticks in (self.x_ticks, self.y_ticks)
        )
        slant = math.radians(_SLANT)
        self.beside_ticks = 2 * _TICK + widest_y + 6
        self.below_ticks = 2 * _TICK + _LINE + chart.slanted * widest_x * math.sin(slant)
        self.left = max(
            self.beside_ticks + _height(self.y_name) + 2, chart.slanted * widest_x * math.cos(slant)
        )
        overhang = (
            _width(label) / 2 - (1 - share) * (WIDTH - self.left) * 0.8 for share, label in self.x_ticks
        )
        self.right = 8 if chart.slanted else 8 + max([0, *overhang])
        self.top = 8 + _LINE * math.ceil(len(self.key) / chart.key_columns)
        self.bottom = self.below_ticks + _height(self.x_name) + 3
        self.plot_height = max(_HEIGHT * chart.height, _width(self.y_name))
        self.height = (
            self.top + self.plot_height + self.bottom + _height(self.caption) + 12 * bool(self.caption)
        )

    def _wrapped(self, text: str, width: int, lines: int = 3) -> str:
        wrapped = textwrap.wrap(self.legible(text), width) or [""]
        return "\n".join(wrapped[:lines]) + "…" * (len(wrapped) > lines)

    def draw(self, figure: Figure, x: float, y: float) -> None:
        """With its bottom left corner at (x, y)."""
        points = Affine2D().translate(x, y).scale(1 / 72) + figure.dpi_scale_trans
        left, width, height = self.left, WIDTH - self.left - self.right, self.plot_height
        bottom = self.height - self.top - height
        inside = Affine2D().scale(width, height).translate(left, bottom) + points

        def write(x: float, y: float, text: str, ha: str, va: str, **style: Any) -> None:
            if text:
                figure.add_artist(Text(x, y, text, ha=ha, va=va, size=_TYPE, transform=points, **style))

        for layer in self.chart.layers:
            artist = _artist(layer, inside)
            artist.set_clip_box(TransformedBbox(Bbox.unit(), inside))
            figure.add_artist(artist)
        rules = [(left, bottom + height), (left, bottom), (left + width, bottom)]
        slanted: dict[str, Any] = {"rotation": _SLANT * self.chart.slanted, "rotation_mode": "anchor"}
        for share, label in self.x_ticks:
            at = left + share * width
            rules += [(math.nan, math.nan), (at, bottom), (at, bottom - _TICK)]
            write(
                at, bottom - 2 * _TICK, label, "right" if self.chart.slanted else "center", "top", **slanted
            )
        for share, label in self.y_ticks:
            at = bottom + share * height
            rules += [(math.nan, math.nan), (left, at), (left - _TICK, at)]
            write(left - 2 * _TICK, at, label, "right", "center_baseline")
        across, upward = zip(*rules, strict=True)
        figure.add_artist(Line2D(across, upward, color=f"#{INK}", linewidth=0.7, transform=points))
        centre = min(left + width / 2, WIDTH - 4 - _width(self.x_name) / 2)
        write(centre, bottom - self.below_ticks, self.x_name, "center", "top")
        upright = len(self.y_name) <= 2  # a single letter is easier to read unturned
        middle = bottom + height / 2
        write(left - self.beside_ticks, middle, self.y_name, "right", "center", rotation=0 if upright else 90)
        write(WIDTH / 2, bottom - self.bottom - 4, self.caption, "center", "top", color="#444444")
        for index, x, y in self._key_places(left + width / 2):
            figure.add_artist(_artist(_sample(self.chart.layers[index], x, y), points))
            write(x + _SAMPLE - 4, y, self.key[index], "left", "center_baseline")

    def _key_places(self, centre: float) -> list[tuple[int, float, float]]:
        entries, columns = list(self.key), self.chart.key_columns
        widths = [
            _SAMPLE + 4 + max((_width(self.key[index]) for index in entries[column::columns]), default=0)
            for column in range(columns)
        ]
        start = max(2, min(centre - sum(widths) / 2, WIDTH - sum(widths)))
        return [
            (index, start + sum(widths[: place % columns]), self.height - 7 - _LINE * (place // columns))
            for place, index in enumerate(entries)
        ]


def _sample(layer: Layer, x: float, y: float) -> Layer:
    shape = {Dots: [(8, 0)], Stroke: [(0, 0), (16, 0)]}.get(type(layer), [(0, -3), (16, -3), (16, 3), (0, 3)])
    across, upward = np.array(shape).T
    sample = replace(layer, x=x + across, y=y + upward)
    return replace(sample, size=max(sample.size, 4.5)) if isinstance(sample, Dots) else sample


def _artist(layer: Layer, transform: Transform) -> Artist:
    # Layers are painted in their order, whatever their kinds.
    style: dict[str, Any] = {"color": f"#{layer.colour}", "transform": transform, "zorder": 1}
    match layer:
        case Dots(x, y):
            marker, crowd = _MARKERS[layer.marker], layer.size < 2.5
            return Line2D(x, y, ls="", marker=marker, ms=layer.size, mew=0, rasterized=crowd, **style)
        case Stroke(x, y):
            return Line2D(x, y, ls=layer.dashes.replace("dashdotted", "dashdot"), lw=layer.width, **style)
        case Patch(x, y):
            style |= {"facecolor": style.pop("color"), "edgecolor": f"#{INK}", "lw": 0.6 * layer.outlined}
            return Polygon(list(zip(x, y, strict=True)), hatch="////" if layer.hatched else None, **style)
        case Words(x, y, text):
            return Text(x[0], y[0], text, ha="center", va="center_baseline", size=_TYPE, **style)
