"""Charts drawn by matplotlib, which is imported only with this module."""

import io
import re
import unicodedata
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import Any

import matplotlib.style
from matplotlib import figure, font_manager

from symreg.core.blocks import Document
from symreg.core.errors import InputError
from symreg.core.plots import Plot
from symreg.render.charts import chart_of
from symreg.render.drawing import WIDTH, Panel
from symreg.render.layers import Chart
from symreg.render.linear import harmless, linear_text
from symreg.render.outline import figures_in
from symreg.render.spelling import transliterated

_CELLS = 200
_FONT = "DejaVu Sans"  # comes with matplotlib
# Without dates, the same solution gives the same bytes.
_METADATA = {"png": {"Software": None}, "svg": {"Date": None, "Creator": None}, "pdf": {"CreationDate": None}}
_STYLE: dict[str, Any] = {
    "text.parse_math": False,
    "svg.fonttype": "none",  # names stay text, which the viewer shapes with its own fonts
    "svg.hashsalt": "symreg",
    "pdf.fonttype": 42,
    "hatch.linewidth": 0.4,
    "savefig.dpi": 160,
}


def picture(plot: Plot, format: str) -> bytes:
    """One plot as "svg", "png" or "pdf"."""
    return _sheet([(chart_of(plot, _CELLS), "")], format)


def contact_sheet(document: Document, suffix: str) -> bytes:
    """Every plot of a document in one picture, each over its caption."""
    if suffix[1:] not in _METADATA:
        raise InputError("The name of a file of plots must end in .png, .svg or .pdf.")
    charts = [(chart_of(each.plot(), _CELLS), linear_text(each.caption)) for each in figures_in(document)]
    if not charts:
        raise InputError("This solution has no plots to save.")
    return _sheet(charts, suffix[1:])


def _sheet(charts: list[tuple[Chart, str]], format: str) -> bytes:
    columns = min(2, len(charts))
    rows = -(-len(charts) // columns)
    lettering = "".join(text for chart, caption in charts for text in (caption, *chart.texts))
    with _styled(lettering):
        panels = [Panel(chart, caption, partial(_legible, format=format)) for chart, caption in charts]
        height = max(panel.height for panel in panels)
        sheet = figure.Figure((WIDTH * columns / 72, height * rows / 72))
        for index, panel in enumerate(panels):
            panel.draw(sheet, WIDTH * (index % columns), height * (rows - 1 - index // columns))
        output = io.BytesIO()
        sheet.savefig(output, format=format, metadata=_METADATA[format])
    return output.getvalue()


@contextmanager
def _styled(lettering: str) -> Iterator[None]:
    """Our own style, whatever the user's settings are, and leaving those as they were."""
    unusual = sorted(letter for letter in set(harmless(lettering)) if not letter.isascii())
    fonts = dict.fromkeys(filter(None, map(_font_with, unusual)))
    style = {**_STYLE, "font.family": [*{_FONT: None, **fonts}, "sans-serif"]}
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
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


def _legible(text: str, format: str) -> str:
    """A script that no installed font has is spelled in Latin letters, unless the viewer will draw it."""

    def spelled(run: re.Match[str]) -> str:
        return run[0] if format == "svg" or all(map(_font_with, run[0])) else transliterated(run[0])

    return re.sub(r"[^ -~]+", spelled, harmless(text))
