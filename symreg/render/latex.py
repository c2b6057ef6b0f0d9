"""A document as LaTeX: standalone for pdflatex, or a fragment to paste into homework."""

from collections.abc import Iterator, Sequence

from symreg.core.blocks import Caution, Document, Figure, Matrix, Prose, Table
from symreg.core.maths import Math, Text
from symreg.render.outline import MARKS, Chain, Unit, Verdicts, figures_in, headed, units
from symreg.render.panels import Stack, folded, panels
from symreg.render.tex import tex, tex_text
from symreg.render.tex_displays import aligned_row, matrix_line
from symreg.render.typesetting import (
    COLUMN_GAP,
    PAGE_WIDTH,
    claims_width,
    inline_ems,
    inline_pieces,
    is_long,
    steps,
)

_OTHER_SCRIPTS = r"""% pdflatex has no font for some names here, so it prints the second, Latin spelling.
% With XeLaTeX and a font that has their script, print the first instead: #1.
\providecommand{\symregname}[2]{#2}"""
_LAYOUT = r"""\setlength{\parindent}{0pt}
\setlength{\parskip}{5pt plus 2pt}
\setlength{\emergencystretch}{3em}
\setlength{\LTleft}{0pt}
\setlength{\LTpre}{4pt}
\setlength{\LTpost}{4pt}
\allowdisplaybreaks"""
_FRAGMENT_WIDTH = 33  # ems that fit between the wide margins of a plain article
_TIGHT_DISPLAYS = r"\setlength{\abovedisplayskip}{4pt}\setlength{\belowdisplayskip}{4pt}"


def _packages(document: Document) -> list[str]:
    plots = [r"\usepackage{pgfplots}", r"\usetikzlibrary{patterns}", r"\pgfplotsset{compat=1.9}"]
    return [
        r"\usepackage{amsmath,amssymb,array,booktabs,longtable}",
        *(plots if figures_in(document) else []),
    ]


def render_latex(document: Document) -> str:
    lines = [
        r"\documentclass[11pt,a4paper,fleqn]{article}",
        r"\usepackage[T1]{fontenc}",
        r"\usepackage{lmodern}",
        r"\usepackage[margin=2.1cm]{geometry}",
        *_packages(document),
        _LAYOUT,
        r"\setlength{\mathindent}{1.2em}",
        r"\raggedbottom",
        r"\begin{document}",
        _TIGHT_DISPLAYS,
        rf"{{\raggedright\LARGE\bfseries {tex_text(document.title)}\par}}",
        "",
        _body(document, PAGE_WIDTH),
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def render_fragment(document: Document) -> str:
    needs = ["Your preamble needs:", r"\usepackage[T1]{fontenc}", *_packages(document)]
    body = [r"\begingroup", _LAYOUT, _TIGHT_DISPLAYS, "", _body(document, _FRAGMENT_WIDTH), r"\endgroup"]
    lines = [*(f"% {line}" for line in needs), "", *body]
    return "\n".join(lines) + "\n"


def _body(document: Document, width: float) -> str:
    lines: list[str] = []
    for heading, section in headed(document):
        lines += [r"\clearpage"] * section.new_page
        if heading:
            lines.append(rf"\{'section' if section.part else 'subsection'}*{{{_text(heading)}}}")
        for unit in units(section):
            # An empty line before a display would leave an empty line of type above it.
            if isinstance(unit, Chain | Matrix) and lines[-1:] == [""]:
                lines.pop()
            lines += [*_unit(unit, width), ""]
    body = "\n".join(lines)
    return f"{_OTHER_SCRIPTS}\n\n{body}" if r"\symregname" in body + tex_text(document.title) else body


def _text(text: Text) -> str:
    return "".join(tex_text(piece) if isinstance(piece, str) else _inline(piece) for piece in text)


def _inline(math: Math) -> str:
    return "$" + (r"\allowbreak ".join(map(tex, inline_pieces(math))) or "{}") + "$"


def _unit(unit: Unit, width: float) -> Iterator[str]:
    match unit:
        case Prose(text, strong):
            yield rf"{{\bfseries\boldmath {_text(text)}}}" if strong else _text(text)
        case Caution(text):
            yield rf"\textbf{{Caution.}} {_text(text)}"
        case Chain():
            yield from (r"\begin{align*}", " \\\\\n".join(_rows(unit, width)), r"\end{align*}")
        case Verdicts():
            yield from _verdicts(unit, width)
        case Table():
            for columns in panels(unit, width, COLUMN_GAP, inline_ems):
                yield from _table(unit, columns)
            if unit.caption:
                yield rf"\nopagebreak{{\small {_text(unit.caption)}}}"
        case Matrix():
            for part in folded(unit, width - 2, COLUMN_GAP, inline_ems):
                if isinstance(part, Table):
                    yield from ("", *_unit(part, width))
                else:
                    yield from (r"\begin{gather*}", matrix_line(part, pad=True), r"\end{gather*}")
        case Figure(plot, caption):
            from symreg.render.pgfplots import tikz_picture

            yield r"\begin{center}"
            yield from tikz_picture(plot())
            yield from (rf"\\* {{\small {_text(caption)}}}", r"\end{center}")


def _rows(chain: Chain, width: float) -> Iterator[str]:
    for step in steps(chain, width):
        yield aligned_row(step.line) + (
            rf" \qquad \text{{\small ({_text(step.beside)})}}" if step.beside else ""
        )
        if step.below:
            yield rf"&\qquad \parbox[t]{{{step.room:.1f}em}}{{\small\raggedright ({_text(step.below)})}}"


def _paragraphs(width: str, flush_left: bool = True) -> str:
    return rf">{{\ragged{'right' if flush_left else 'left'}\arraybackslash}}p{{{width}}}"


def _verdicts(unit: Verdicts, width: float) -> Iterator[str]:
    claims = claims_width(unit.claims, width)
    rest = rf"\dimexpr\linewidth-{claims + 1:.1f}em-4\tabcolsep"
    yield rf"\begin{{longtable}}{{@{{}}p{{1em}}{_paragraphs(f'{claims:.1f}em')}{_paragraphs(rest)}@{{}}}}"
    for verdict in unit.verdicts:
        yield rf"{tex_text(MARKS[verdict.mark])} & {_text(verdict.claim)} & {_text(verdict.explanation)} \\[4pt]"
    yield r"\end{longtable}"


def _table(table: Table, columns: Sequence[Stack]) -> Iterator[str]:
    """A short table stays on one page, and a long one repeats its header on each."""
    environment = "longtable" if is_long(table, columns) else "tabular"
    kinds = [
        _paragraphs(f"{column.width:.1f}em", column.flush_left) if column.wraps else "rl"[column.flush_left]
        for column in columns
    ]
    yield from (r"\smallskip\noindent",) * (environment == "tabular")
    yield rf"\begin{{{environment}}}{{@{{}}{''.join(kinds)}@{{}}}}"
    yield r"\toprule"
    if any(column.header for column in columns):
        yield " & ".join(_text(column.header) for column in columns) + r" \\"
        yield r"\midrule" + r"\endhead" * (environment == "longtable")
    for row in range(len(columns[0].cells)):
        yield from (r"\midrule",) * (row == len(table.rows))
        cells = (
            _text(column.cells[row]) + (rf"\phantom{{{column.pads[row]}}}" if column.pads[row] else "")
            for column in columns
        )
        yield " & ".join(cells) + r" \\"
    yield from (r"\bottomrule", rf"\end{{{environment}}}" + r"\smallskip" * (environment == "tabular"), "")
