import random

import numpy as np
import pytest

import symreg
from tests.readback import assert_true_as_printed

TERMS = {
    "": np.ones_like, "*x": lambda x: x, "/x": lambda x: 1 / x, "*x^2": np.square, "*sqrt(x)": np.sqrt,
    "*log10(x)": np.log10, "*exp(-x)": lambda x: np.exp(-x), "*(x - 3)^3": lambda x: (x - 3) ** 3,
    "/(x + 1)": lambda x: 1 / (x + 1), "*(-2)*sin(x)": lambda x: -2 * np.sin(x), "*2^x/3": lambda x: 2**x / 3,
    "*cos(pi*x/6)*pi": lambda x: np.cos(np.pi * x / 6) * np.pi,
    "*sqrt(2)*x^3": lambda x: np.sqrt(2) * x**3,
}  # fmt: skip


def lines(printable):
    return [
        block.get("text", "") for section in printable.to_dict()["sections"] for block in section["blocks"]
    ]


def test_an_equation_gets_its_normal_equations_and_closed_forms():
    shown = lines(symreg.derive("y = ax + b/x"))
    assert "∂SSE/∂a = −2Σx(y − (ax + b/x))" in shown
    assert "Σxy = aΣx² + nb" in shown
    assert "Σ(y/x) = na + bΣ(1/x²)" in shown
    assert symreg.derive("y = a + bx").formulas["b"] == "(nΣxy − (Σx)(Σy))/(nΣx² − (Σx)²)"


@pytest.mark.parametrize(
    ("model", "line"),
    [
        ("y = -a*x", "Σxy = −aΣx²"),
        ("y = 2a*x - 3b", "a = (nΣxy − (Σx)(Σy))/(2(nΣx² − (Σx)²))"),
        ("y = a*sqrt(2)*x + b", "b = ((Σx²)(Σy) − (Σx)(Σxy))/(nΣx² − (Σx)²)"),
        ("y = a + b*log(x)", "Σy ln(x) = aΣln(x) + bΣ(ln(x))²"),
        ("xy = ax + b", "Σx²y = aΣx² + bΣx"),
    ],
)
def test_lines_are_written_as_by_hand(model, line):
    assert line in lines(symreg.derive(model))


@pytest.mark.parametrize("seed", range(12))
def test_closed_forms_agree_with_numpy(seed):
    draw = random.Random(seed)
    chosen = draw.sample(sorted(TERMS), 1 + seed % 3)
    x, y = np.arange(1, 9) / 2, np.array([draw.randint(1, 30) for _ in range(8)])
    derivation = symreg.derive("y = x + " + " + ".join(map("".join, zip("abc", chosen, strict=False))))
    expected = np.linalg.lstsq(np.column_stack([TERMS[term](x) for term in chosen]), y - x)[0]
    assert [derivation.lambdify(key)(x=x, y=y) for key in derivation.formulas] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("model", "options", "parameters"),
    [
        ("y = beta0 + beta1*x1", {}, "beta0 beta1"),
        ("sales = a + b/price", {}, "a b"),
        ("y = a + bx + cxz", {}, "a b c"),
        ("log y = a + bt", {}, "a b"),
        ("q = u + v/p", {"variables": "p"}, "u v"),
        ("y = n + D*x + E*sqrt(x)", {}, "n D E"),
        ("cost ~ 0 + a + `floor area`", {}, "b1 b2"),
    ],
)
def test_parameters_are_told_from_variables(model, options, parameters):
    assert list(symreg.derive(model, **options).formulas) == parameters.split()


@pytest.mark.parametrize(
    ("model", "said"),
    [
        ("y = a e^(bx)", "solved by iteration"),
        ("y = a + bx + c(x - 3)", "no data can give these a single solution"),
        ("y = a*pi*x + b*x", "A change in b can be undone"),
        ("y = a*exp(b*x + c)", "A change in c can be undone"),
        ("y ~ x1 + x2 + x3 + x4", "matrix form"),
    ],
)
def test_where_there_is_no_closed_form_it_says_why(model, said):
    derivation = symreg.derive(model)
    assert not derivation.formulas
    assert said in lines(derivation)[-1]


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("y = u*x + v", "no parameters.*--variables"),
        ("y = a*x - a*x + b", "a cancels out"),
        ("y = a*x/0", "no value"),
        ("y = a*(9^999)^999*x", "too long|limit"),
        ("y = a + b*y", "both sides"),
        ("y = a*(x + z + t)^40", "too long"),
        ("y ~ 0", "no terms|nothing"),
        ("y ~ .", "Name the predictors"),
        ("y ~ C(g)", "regress --derive"),
        ("y + z ~ x", "only one"),
        ("3 = a*x", "response"),
        ("y = a*(x", "Cannot read"),
    ],
)
def test_refusals(model, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.derive(model)


def test_a_solution_shows_the_derived_equations():
    solution = symreg.regress("y = a*x + b/x", x="1 2 4 5", y="5 6 9 11")
    assert "Σ(y/x) = na + bΣ(1/x²)" in lines(solution)
    assert_true_as_printed(solution)
