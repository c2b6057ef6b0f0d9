"""Charts as pgfplots code, so that a LaTeX solution is one file with its figures in it."""

from collections.abc import Iterator

from symreg.core.plots import Plot
from symreg.render.axes import Axis
from symreg.render.charts import chart_of
from symreg.render.layers import Dots, Layer, Marker, Patch, Stroke, Words
from symreg.render.tex import tex_text

_CELLS = 70  # TeX's memory holds a few thousand marks
_POINTS_ON_A_LINE = 7
_MARKS: dict[Marker, str] = {
    "circle": "*",
    "square": "square*",
    "triangle": "triangle*",
    "diamond": "diamond*",
    "pentagon": "pentagon*",
    "leftward": "triangle*, mark options={rotate=90}",
    "rightward": "triangle*, mark options={rotate=270}",
}


def tikz_picture(plot: Plot) -> Iterator[str]:
    chart = chart_of(plot, _CELLS)
    yield r"\begin{tikzpicture}"
    yield rf"\begin{{axis}}[scale only axis, width=9.5cm, height={5 * chart.height:.1f}cm,"
    yield "  xmin=0, xmax=1, ymin=0, ymax=1,"
    yield r"  axis lines*=left, axis on top, tick align=outside, font=\small, unbounded coords=jump,"
    yield r"  xlabel near ticks, ylabel near ticks, xlabel style={text width=9.5cm, align=center},"
    yield r"  ylabel style={text width=5.2cm, align=center}, clip mode=individual,"
    yield from _axis("x", chart.along)
    yield from _axis("y", chart.up)
    if chart.slanted:
        yield "  x tick label style={rotate=40, anchor=north east, inner sep=1pt},"
    yield rf"  legend columns={chart.key_columns}, legend cell align=left,"
    yield r"  legend style={at={(0.5,1.02)}, anchor=south, draw=none, font=\footnotesize, column sep=4pt}]"
    key = chart.key
    for index, layer in enumerate(chart.layers):
        yield from _layer(layer, index in key)
    yield r"\end{axis}"
    yield r"\end{tikzpicture}"


def _axis(letter: str, axis: Axis) -> Iterator[str]:
    places = ",".join(f"{axis.share(value):.4f}" for value, _ in axis.ticks) or r"\empty"
    labels = ",".join(f"{{{tex_text(label)}}}" for _, label in axis.ticks)
    yield f"  {letter}label={{{{{tex_text(axis.name)}}}}}, {letter}tick={{{places}}},"
    yield f"  {letter}ticklabels={{{labels},{{}}}},"


def _layer(layer: Layer, in_key: bool) -> Iterator[str]:
    colour = "{{rgb,255:red,{};green,{};blue,{}}}".format(*bytes.fromhex(layer.colour))
    points = [f"({x:.4f},{y:.4f})" for x, y in zip(layer.x, layer.y, strict=True)]
    if not points:
        return
    match layer:
        case Words(text=text):
            yield rf"\node[text={colour}] at (axis cs:{points[0][1:]} {{{tex_text(text)}}};"
            return
        case Dots():
            options = f"only marks, color={colour}, mark={_MARKS[layer.marker]}, mark size={layer.size * 0.38:.2f}pt"
        case Stroke():
            options = f"no marks, color={colour}, {layer.dashes}, line width={layer.width * 0.8:.2f}pt"
        case Patch():
            options = f"no marks, area legend, fill={colour}, draw={'black' if layer.outlined else 'none'}"
            options += ", postaction={pattern=north east lines}" * layer.hatched
            points.append(points[0])
    yield rf"\addplot[{options}{'' if in_key else ', forget plot'}] coordinates {{"
    for start in range(0, len(points), _POINTS_ON_A_LINE):
        yield "  " + " ".join(points[start : start + _POINTS_ON_A_LINE])
    yield "};" + (rf" \addlegendentry{{{tex_text(layer.name)}}}" if in_key else "")
