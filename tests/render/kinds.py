"""One solution of each kind, and a document of names that are markup in some format or other."""

import importlib
import os
import shutil
import subprocess
from functools import cache

import pytest

import symreg
from symreg.core.blocks import (
    Caution,
    Document,
    Equation,
    Figure,
    Grid,
    Matrix,
    Prose,
    Section,
    Table,
    Verdict,
)
from symreg.core.markup import maths
from symreg.core.maths import Accent, Atom
from symreg.core.plots import CountsPlot, Curve, HeatPlot, ScatterPlot

X, Y = "2 6 8 8 12 16 20 20 22 27", "58 105 88 118 117 137 157 169 149 202"
FLATS = {
    "rent": [610, 720, 690, 905, 840, 1010, 760, 1120, 980, 655],
    "floor_area": [31, 42, 38, 61, 52, 70, 47, 83, 66, 36],
    "age": [22, 15, 30, 8, 12, 5, 26, 3, 14, 35],
    "side": ["north", "south"] * 5,
}
KINDS = {
    "line": lambda: symreg.regress(x=X, y=Y, at=30),
    "multiple": lambda: symreg.regress("rent ~ floor_area + age", data=FLATS, diagnostics=True),
    "groups": lambda: symreg.regress("rent ~ floor_area*side", data=FLATS),
    "polynomial": lambda: symreg.regress(x=X, y=Y, degree=6),
    "curve": lambda: symreg.regress("y = a*exp(b*x)", x=X, y=Y),
    "rank": lambda: symreg.correlate(x=X, y=Y, rank=True),
    "shares": lambda: symreg.gof("28 41 19 12", expected="30% 40% 20% 10%", classes="Walk Bus Cycle Car"),
    "fitted": lambda: symreg.gof("8 22 35 24 11", fit="normal", classes="0-10 10-20 20-30 30-40 40-50"),
    "table": lambda: symreg.independence("21 14 9; 12 19 25"),
    "exact": lambda: symreg.independence("7 2; 1 6"),
    "solve": lambda: symreg.solve(n=10, sum_x=55, sum_y=81, sum_x2=385, sum_y2=745, sum_xy=521),
    "marked": lambda: symreg.regress(x=X, y=Y).check("Sxx=592.9, Sxy=2912, b1=0.2036, b0=127.13, s=13.4"),
    "derivation": lambda: symreg.derive("simple"),
    "matrix derivation": lambda: symreg.derive("matrix"),
    "critical values": lambda: symreg.table("F"),
    "many digits": lambda: symreg.pvalue("chi2", "26.94", df=4, digits=200),
    "practice": lambda: symreg.practice("mixed", seed=3, count=3, answers=True),
}
NAMES = (
    "<b>", "$x$", r"\input{z}", "50%", "A&B", "#1", "*C*", "a_b_c", "[a](b)", "p|q", "`r`", '"s"', "~t^u", "@v",
    "a--b", "\x1b[31m", "Ελλάδα", "ગુજરાતી", "हिन्दी", "Größe",
)  # fmt: skip
SHOWN = tuple(name.replace("\x1b", r"\x1b") for name in NAMES)


@cache
def solution(kind):
    return KINDS[kind]()


def every_kind():
    """All of them in one document, so that a slow program starts only once."""
    parts = [(Section((kind,), (), part=True), *solution(kind).document.sections) for kind in KINDS]
    return Document("Every kind", tuple(section for part in parts for section in part))


def program(name):
    if not (shutil.which(name) or os.environ.get("CI")):
        pytest.skip(f"{name} is not installed")
    return shutil.which(name) or name


def library(name):
    return importlib.import_module(name) if os.environ.get("CI") else pytest.importorskip(name)


def output_of(name, *arguments, **more):
    done = subprocess.run(
        [program(name), *arguments], capture_output=True, encoding="utf-8", errors="replace", **more
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stdout[-2000:]
    return done.stdout


def awkward_document():
    """Each name in every place where a user's text can stand."""
    labels = [Atom(name, "label") for name in NAMES]
    ones = (1.0,) * len(NAMES)
    groups = tuple((name, [1.0, 0.0]) for name in NAMES[:4])
    line = Curve([1, 2], [1, 2], NAMES[4])
    blocks = (
        *(Prose((name, " then ", label, ".")) for name, label in zip(NAMES, labels, strict=True)),
        *(
            Equation(Accent(label, "hat"), (("=", maths("frac(2~{a})(3)", a=label)),), (label.text,))
            for label in labels
        ),
        Table((("Name",), (labels[1],)), tuple(((name,), (maths("1.5"),)) for name in NAMES), labels=1),
        Matrix((maths("b ="), Grid(tuple((label,) for label in labels[:8])))),
        Caution((" ".join(NAMES),)),
        *(Verdict("wrong", (name,), (name,)) for name in NAMES[:9]),
        Figure(lambda: CountsPlot(NAMES[1], NAMES, ones, ones), (NAMES[0], NAMES[11])),
        Figure(lambda: HeatPlot(NAMES[-4:], NAMES[:2], ((1.0, -3.0),) * 4, NAMES[-3], NAMES[2]), (NAMES[8],)),
        Figure(
            lambda: ScatterPlot(NAMES[15], NAMES[-2], [1, 2], [1, 2], (line,), groups=groups),
            (NAMES[2],),
            True,
        ),
    )
    return Document(" ".join(NAMES[:7]), (Section((" ".join(NAMES[:7]),), blocks),))
