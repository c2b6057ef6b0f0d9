"""Charts drawn by matplotlib, which is imported only with this module."""

import io
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import matplotlib.style
from matplotlib import figure, font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from symreg.core.blocks import Document
from symreg.core.errors import InputError
from symreg.core.plots import Plot
from symreg.render.charts import chart_of
from symreg.render.layers import INK, Chart, Dots, Layer, Marker, Patch, Stroke, Words
from symreg.render.linear import harmless, linear_text
from symreg.render.outline import figures_in
from symreg.render.spelling import transliterated

_SIZE = (5.0, 3.3)  # inches: at this size the lettering can still be read on a phone
_CELLS = 200
_FONT = "DejaVu Sans"  # comes with matplotlib
_MARKERS: dict[Marker, str] = {
    "circle": "o", "square": "s", "triangle": "^", "diamond": "D", "pentagon": "p", "leftward": "<", "rightward": ">"
}  # fmt: skip
# Without dates, the same solution gives the same bytes.
_METADATA = {"png": {"Software": None}, "svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
_STYLE: dict[str, Any] = {
    "font.size": 9,
    "text.parse_math": False,
    "svg.fonttype": "none",  # names stay text, which the viewer shapes with its own fonts
    "svg.hashsalt": "symreg",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "hatch.linewidth": 0.4,
    "savefig.dpi": 160,
}


def picture(plot: Plot, format: str) -> bytes:
    """One plot as "svg", "png" or "pdf"."""
    return _sheet([(chart_of(plot, _CELLS), "")], format)


def contact_sheet(document: Document, suffix: str) -> bytes:
    """Every plot of a document in one picture, each under its caption."""
    if suffix[1:] not in _METADATA:
        raise InputError("The name of a file of plots must end in .png, .svg or .pdf.")
    charts = [(chart_of(each.plot(), _CELLS), linear_text(each.caption)) for each in figures_in(document)]
    if not charts:
        raise InputError("This solution has no plots to save.")
    return _sheet(charts, suffix[1:])


def _sheet(charts: list[tuple[Chart, str]], format: str) -> bytes:
    columns = min(2, len(charts))
    rows = -(-len(charts) // columns)
    height = _SIZE[1] + 0.5 * any(caption for _, caption in charts)
    lettering = "".join(text for chart, caption in charts for text in (caption, *chart.texts))
    with _styled(lettering):
        sheet = figure.Figure((_SIZE[0] * columns, height * rows), layout="constrained")
        for index, (chart, caption) in enumerate(charts):
            _draw(sheet.add_subplot(rows, columns, index + 1), chart, caption, format)
        output = io.BytesIO()
        sheet.savefig(output, format=format, metadata=_METADATA[format])
    return output.getvalue()


@contextmanager
def _styled(lettering: str) -> Iterator[None]:
    """Our own style, whatever the user's settings are, and leaving those as they were."""
    fonts = dict.fromkeys(filter(None, (_font_with(letter) for letter in sorted(set(harmless(lettering))))))
    style = {**_STYLE, "font.family": [*{_FONT: None, **fonts}, "sans-serif"]}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings(
            "ignore", "Glyph .* missing|Matplotlib currently does not support|constrained_layout"
        )
        yield


@lru_cache(maxsize=1024)
def _font_with(letter: str) -> str | None:
    """An installed family that has the letter; first ours, then one named after the letter's script."""
    script = unicodedata.name(letter, "?").split()[0].title()
    fonts = [
        font for font in font_manager.fontManager.ttflist if font.style == "normal" and font.weight == 400
    ]
    for font in sorted(fonts, key=lambda font: (font.name != _FONT, script not in font.name, font.name)):
        try:
            if "Last Resort" not in font.name and font_manager.get_font(font.fname).get_char_index(
                ord(letter)
            ):
                return font.name
        except (OSError, RuntimeError):
            continue  # a font that has been removed, or that FreeType cannot scale
    return None


def _draw(axes: Axes, chart: Chart, caption: str, format: str) -> None:
    def lettered(text: str, width: int = 60) -> str:
        def legible(run: re.Match[str]) -> str:
            return run[0] if format == "svg" or all(map(_font_with, run[0])) else transliterated(run[0])

        return textwrap.fill(re.sub(r"[^ -~]+", legible, harmless(text)), width, max_lines=3, placeholder="…")

    handles = [_layer(axes, layer) for layer in chart.layers]
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=lettered(chart.along.name), ylabel=lettered(chart.up.name, 36))
    for side, axis in ((axes.xaxis, chart.along), (axes.yaxis, chart.up)):
        side.set_ticks(
            [axis.share(value) for value, _ in axis.ticks], [lettered(label) for _, label in axis.ticks]
        )
    if chart.slanted:
        for label in axes.get_xticklabels():
            label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")
    if key := chart.key:
        axes.legend(
            [handles[index] for index in key],
            [lettered(chart.layers[index].name, 56) for index in key],
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            ncols=chart.key_columns,
            frameon=False,
            fontsize=8.5,
            borderaxespad=0.1,
            columnspacing=1.4,
        )
    if caption:
        axes.set_title(lettered(caption), fontsize=9, pad=8 + 15 * -(-len(key) // chart.key_columns))


def _layer(axes: Axes, layer: Layer) -> Artist:
    """Draws the layer, and returns what stands for it in the key."""
    colour = f"#{layer.colour}"
    match layer:
        case Dots(x, y):
            marker, crowd = _MARKERS[layer.marker], layer.size < 2.5
            return axes.plot(x, y, marker, color=colour, ms=layer.size, mew=0, rasterized=crowd)[0]
        case Stroke(x, y):
            dashes = layer.dashes.replace("dashdotted", "dashdot")
            return axes.plot(x, y, color=colour, linestyle=dashes, linewidth=layer.width)[0]
        case Patch(x, y):
            hatch, edge = "////" if layer.hatched else None, 0.6 * layer.outlined
            return axes.fill(x, y, facecolor=colour, edgecolor=f"#{INK}", linewidth=edge, hatch=hatch)[0]
        case Words(x, y, text):
            return axes.text(x[0], y[0], text, color=colour, ha="center", va="center")
