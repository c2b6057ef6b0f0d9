import re

import pytest

import symreg
from symreg.render.notation import with_notation
from symreg.render.text import render_text
from tests.render.kinds import FLATS, KINDS, X, Y, solution


@pytest.mark.parametrize("kind", KINDS)
def test_no_coefficient_is_left_in_the_old_notation(kind):
    document = solution(kind).document
    assert re.findall(".*b[₀-₉].*", render_text(with_notation(document, "beta"))) == []
    assert re.findall(".*b₀.*", render_text(with_notation(document, "ab"))) == []


@pytest.mark.parametrize(
    ("notation", "intercept", "hypothesis"),
    [("b", "b₀ = ȳ − b₁x̄", "β₁ = 0"), ("beta", "β̂₀ = ȳ − β̂₁x̄", "β₁ = 0"), ("ab", "a = ȳ − bx̄", "β₁ = 0")],
)
def test_estimates_and_parameters_change_together(notation, intercept, hypothesis):
    written = symreg.regress(x=X, y=Y, notation=notation).render()
    assert intercept in written
    assert f"H₀: {hypothesis}" in written


def test_several_slopes_keep_their_subscripts():
    written = symreg.regress("rent ~ floor_area + age", data=FLATS, notation="ab").render()
    assert "na + b₁Σx₁ + b₂Σx₂ = Σy" in written


def test_a_curves_own_letters_are_kept():
    assert render_text(with_notation(solution("curve").document, "beta")) == solution("curve").render()
