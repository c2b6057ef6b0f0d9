import pytest

from symreg.core.expressions import formula
from symreg.core.layout import lay_out
from symreg.core.markup import maths
from symreg.render.linear import linear


@pytest.mark.parametrize(
    ("math", "written"),
    [
        (lay_out(formula("a*b^c*x^c")), "ab^c x^c"),
        (lay_out(formula("a*x^c*(b + x)")), "ax^c (b + x)"),
        (lay_out(formula("a*x^0.5*z")), "ax^0.5 z"),
        (lay_out(formula("a*x^2*z")), "ax²z"),
        (lay_out(formula("a*b^(c + 1)*x")), "ab^(c + 1)x"),
        (lay_out(formula("(a*x^c)/b")), "ax^c/b"),
        (maths("h_x h_y S_{uv}"), "h_x h_y Suv"),
        (maths("δ S_{xx} b"), "δSxx b"),
        (maths("b_1 S_{xy}"), "b₁Sxy"),
        (maths("s_x^2 n"), "s_x²n"),
    ],
)
def test_a_script_never_runs_into_the_next_factor(math, written):
    assert linear(math) == written
