import io
import re

import pytest

import symreg
from symreg.core.plots import ScatterPlot
from symreg.render.screen import Screen, display_width
from symreg.render.sketches import sketch
from symreg.render.spelling import spelled_out
from symreg.render.text import render_text
from tests.render.kinds import KINDS, SHOWN, awkward_document, solution

COLOUR = re.compile("\x1b\\[[0-9;]*m")


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "screen", [Screen(), Screen(50), Screen(encoding="cp437")], ids=["80", "50", "cp437"]
)
def test_it_fits_the_screen(kind, screen):
    written = render_text(solution(kind).document, screen)
    assert [line for line in written.splitlines() if display_width(line) > screen.width] == []
    assert written.encode(screen.encoding).decode(screen.encoding) == written
    assert "\x1b" not in written


@pytest.mark.parametrize("kind", ["line", "marked"])
def test_colour_changes_nothing_else(kind):
    coloured = render_text(solution(kind).document, Screen(colour=True))
    assert COLOUR.search(coloured)
    assert COLOUR.sub("", coloured) == solution(kind).render()


def test_only_a_terminal_gets_colour(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("COLUMNS", "64")
    assert Screen.of(Terminal()) == Screen(64, True)
    assert Screen.of(io.StringIO()) == Screen(80, False)
    monkeypatch.setenv("NO_COLOR", "1")
    assert not Screen.of(Terminal()).colour


@pytest.mark.parametrize("encoding", ["cp1252", "cp932", "ascii"])
def test_printing_on_a_code_page(encoding, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr("sys.stdout", stream)
    counts = symreg.gof("28 41", classes=["ગુજરાતી", "Größe"])
    print(counts)
    counts.show()
    stream.flush()
    assert stream.buffer.getvalue().decode(encoding).count("chi^2 = Sum (O - E)^2/E") == 2


@pytest.mark.parametrize(
    ("written", "spelled"),
    [
        ("χ² ≈ 26.94", "chi^2 ~= 26.94"),
        ("Σx² − nx̄²", "Sum x^2 - n xbar^2"),
        ("nb₀ + b₁Σx", "n b0 + b1 Sum x"),
        ("β̂₁ ≠ 0", "betahat1 != 0"),
        ("s/√592.9", "s/sqrt(592.9)"),
        ("1.5 × 10⁻⁷", "1.5 * 10^-7"),
        ("log₁₀(x)", "log10(x)"),
        ("Größe", "Größe"),
    ],
)
def test_mathematics_in_ascii(written, spelled):
    assert spelled_out(written, "cp1252") == spelled


def test_names_are_shown_and_never_obeyed():
    written = render_text(awkward_document())
    assert "\x1b" not in written
    assert [name for name in SHOWN if f"{name} then {name}." not in written] == []


def test_a_sketch_puts_each_point_by_its_ticks():
    lines = sketch(ScatterPlot("hours", "mark", [0, 10, 10], [0, 40, 40]), Screen(), 77)
    low, high = (next(line for line in lines if line.lstrip().startswith(f"{y} ┤")) for y in (0, 40))
    rule = next(line for line in lines if "└" in line)
    assert (low.index("●"), high.index("2")) == (rule.index("┬"), rule.rindex("┬"))
    assert (lines[0], lines[-1].strip()) == ("mark", "hours")


def test_a_line_gets_a_scatter_diagram_and_a_residual_plot():
    assert solution("line").render().count("└") == 2
