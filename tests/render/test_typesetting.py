"""Typeset arithmetic, read back as a reader would, has the value of the line of text."""

import random
import re
from xml.etree import ElementTree

import pytest

from symreg.core.expressions import Name
from symreg.core.layout import lay_out
from symreg.core.maths import Atom, Row, negated
from symreg.render.breaking import pieces
from symreg.render.linear import linear
from symreg.render.mathml import mathml
from symreg.render.tex import tex
from symreg.render.typesetting import display_ems
from tests.core.test_true_as_printed import random_expression
from tests.readback import calculate
from tests.render.kinds import output_of

NUMBERS = {"a": Atom("17.25", "number"), "b": negated(Atom("3.5", "number")), "c": Atom("41", "number")}


def arithmetic():
    dice = random.Random(5)
    for _ in range(400):
        math = lay_out(
            random_expression(dice, 5), lambda part: NUMBERS[part.key] if isinstance(part, Name) else None
        )
        try:
            found = calculate(linear(math))
        except ZeroDivisionError:
            continue
        if found and abs(found[0]) < 1e100:
            yield math, pytest.approx(complex(found[0]), rel=1e-12, abs=1e-30)


def read(element):
    tag = element.tag.rpartition("}")[2]
    parts = [read(child) for child in element]
    if tag == "msup":  # the power belongs to the last bracket, even one that opened earlier in the line
        return f"{parts[0]}^({parts[1]})"
    if tag == "mfrac":
        return f"(({parts[0]})/({parts[1]}))"
    if tag == "msqrt":
        return f"(√({' '.join(parts)}))"
    return "" if tag == "annotation" else (element.text or "") + " ".join(parts)


def value_of(markup):
    return complex(calculate(read(ElementTree.fromstring(markup)).replace("∣", "|"))[0])


@pytest.mark.parametrize("display", [True, False])
def test_mathml(display):
    cases = list(arithmetic())
    assert len(cases) > 250
    for math, value in cases:
        assert value_of(mathml(math, display)) == value, linear(math)


@pytest.mark.parametrize("width", [5, 12])
def test_breaking_a_line_keeps_its_value(width):
    for math, value in arithmetic():
        whole = Row(tuple(pieces(math, width, display_ems)))
        assert value_of(mathml(whole, True)) == value, linear(math)
        assert complex(calculate(linear(whole))[0]) == value, linear(math)


def test_tex_as_pandoc_reads_it():
    cases = list(arithmetic())
    page = output_of("pandoc", "--mathml", input="\n\n".join(f"$${tex(math, True)}$$" for math, _ in cases))
    for markup, (math, value) in zip(re.findall("<math.*?</math>", page, re.DOTALL), cases, strict=True):
        assert value_of(markup) == value, linear(math)
