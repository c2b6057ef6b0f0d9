"""The formulas that solutions use, and every other route on their sheets, equal what SymPy derives."""

import random

import pytest
import sympy

from symreg.chisquare import formulas as chisquare
from symreg.core.expressions import Name, formula
from symreg.derivations import proof_of
from symreg.derivations.settings import data, fitted_line
from symreg.regression.correlation.formulas import SPEARMAN_WITH_TIES, THREE_VARIABLES


def formulas_of(quantity):
    return [tree for tree in (quantity.formula, *quantity.routes.values()) if tree]


def assert_equal(proof, derived, written):
    """Formulas with roots are equal if their squares are, and their signs agree on data of either slope."""
    if proof.holds(derived, "=", written):
        return
    first, second = (proof.sums.split(proof.value(side)) for side in (derived, written))
    assert proof.sums.vanishes(first**2 - second**2), written
    for seed in range(4):
        draw, ratio = random.Random(seed), first / second
        variables = sorted(
            {row for part in proof.sums.summands.values() for row in part.atoms(sympy.Function)}, key=str
        )
        rows = [{each: sympy.Integer(draw.randint(-9, 9)) for each in variables} for _ in range(7)]
        numbers = {
            name: sum(part.xreplace(row) for row in rows) for name, part in proof.sums.named_in(ratio).items()
        }
        numbers[proof.sums.count] = sympy.Integer(len(rows))
        numbers |= {
            each: sympy.Integer(draw.randint(1, 9))
            for each in sorted(ratio.free_symbols - {*numbers}, key=str)
        }
        assert ratio.xreplace(numbers) > 0, written


@pytest.fixture(scope="module")
def line():
    """Each key from first principles: the minimiser, and the variances of the estimates."""
    proof = fitted_line()
    proof.optimise("sum((x - u - v*y)^2)", u="a_xy", v="b_xy")
    proof.let(SST="sum((y - mean_y)^2)", r="Sxy/sqrt(Sxx*Syy)", r2="r^2", F="b1^2*Sxx/(SSE/(n - 2))")
    proof.let(t_r="b1/sqrt(SSE/(n - 2)/Sxx)", r2_adj="1 - (SSE/(n - 2))/(SST/(n - 1))")
    return proof


@pytest.mark.parametrize(
    "key",
    [
        "Sxx",
        "Syy",
        "Sxy",
        "b0",
        "b1",
        "a_xy",
        "b_xy",
        "SST",
        "SSR",
        "SSE",
        "r",
        "r2",
        "r2_adj",
        "F",
        "t_r",
        "y_hat",
    ],
)
def test_the_line(line, key):
    for written in formulas_of(line.sheet[key]):
        assert_equal(line, Name(key), written)


@pytest.mark.parametrize(
    ("key", "of"), [("se_b0", "b0"), ("se_b1", "b1"), ("se_mean", "y_hat"), ("se_pred", "y0 - y_hat")]
)
def test_standard_errors_are_the_roots_of_the_derived_variances(key, of):
    proof = proof_of("prediction")
    assert proof.holds(formula("E(MSE)"), "=", formula("sigma^2"))
    for written in formulas_of(proof.sheet[key]):
        assert proof.holds(formula("written^2", written=written), "=", formula(f"Var({of})*MSE/sigma^2"))


def test_spearman_with_ties_is_pearson_on_the_mid_ranks():
    """A group of m tied ranks is replaced by its mean, which takes its own spread off the sum of squares."""
    m, i = sympy.symbols("m i", positive=True)
    lost = sympy.summation((i - (m + 1) / 2) ** 2, (i, 1, m))
    proof = data("rank_x rank_y", SPEARMAN_WITH_TIES)
    for side in "xy":
        (each_group,) = SPEARMAN_WITH_TIES[f"tie_{side}"].formula.arguments
        proof.values[f"ties_{side}"] = m
        assert sympy.expand(proof.value(each_group) - lost) == 0
        proof.values[f"tie_{side}"] = tie = sympy.Symbol(f"T{side}")
        proof.sums.assume(proof.value(f"sum(rank_{side}) - n*(n + 1)/2"))
        proof.sums.assume(proof.value(f"sum(rank_{side}^2) - n*(n + 1)*(2*n + 1)/6") + tie)
    for key, (u, v) in {"Sxx": "xx", "Syy": "yy", "Sxy": "xy"}.items():
        definition = formula(f"sum((rank_{u} - (n + 1)/2)*(rank_{v} - (n + 1)/2))")
        assert all(proof.holds(definition, "=", written) for written in formulas_of(SPEARMAN_WITH_TIES[key]))


def test_partial_and_multiple_correlation_follow_from_least_squares():
    """For standardised variables, whose mean products are their correlations."""
    proof = data("x1 x2 x3", THREE_VARIABLES)
    for i, j in ("11", "22", "33", "12", "13", "23"):
        proof.sums.assume(proof.value(f"sum(x{i}*x{j}) - n*{1 if i == j else f'r{i}{j}'}"))
    proof.optimise("sum((x1 - u*x3)^2) + sum((x2 - v*x3)^2)", u="b13", v="b23")
    proof.let(e1="x1 - b13*x3", e2="x2 - b23*x3")
    squares = [
        ("r12.3", "sum(e1*e2)^2/(sum(e1^2)*sum(e2^2))"),
        ("R1.23", "1 - sum((x1 - c2*x2 - c3*x3)^2)/n"),
    ]
    proof.optimise("sum((x1 - u*x2 - v*x3)^2)", u="c2", v="c3")
    for key, square in squares:
        for written in formulas_of(THREE_VARIABLES[key]):
            assert proof.holds(formula("r^2", r=written), "=", formula(square))


def test_pearson_and_expected_counts():
    pearson, expected = proof_of("pearson"), proof_of("expected")
    assert all(
        pearson.holds(Name("chi2"), "=", written) for written in formulas_of(chisquare.PEARSON["chi2"])
    )
    assert expected.holds(formula("n*p_row*p_column"), "=", chisquare.INDEPENDENCE["expected"].formula)
    assert proof_of("df").holds(formula("E(chi2)"), "=", chisquare.GOODNESS_OF_FIT["df"].formula)
    assert proof_of("g-test").holds(formula("2*(best - null)"), "=", chisquare.LIKELIHOOD_RATIO["G"].formula)


def test_the_two_by_two_shortcuts():
    proof = proof_of("yates")
    for key, quantity in chisquare.SHORTCUT_ROUTES.items():
        assert len(formulas_of(quantity)) > 1
        assert all(proof.holds(Name(key), "=", written) for written in formulas_of(quantity))
    assert proof.holds(Name("uncapped"), "=", chisquare.UNCAPPED_YATES["chi2_yates_shortcut"])
    for written in (chisquare.TWO_BY_TWO["phi"].formula, chisquare.ASSOCIATION["phi"].formula):
        assert proof.holds(formula("n*phi^2", phi=written), "=", Name("chi2"))
