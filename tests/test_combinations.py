import numpy as np
import pytest
from scipy import stats

import symreg
from symreg.api.asking import formula_hint
from symreg.render.linear import linear_text
from tests.combinations import try_combination

LINE = "n=12 Sxx=568 Sxy=-2296 Syy=15730 mean_x=14 mean_y=130"


def words(solution):
    return " ".join(solution.render().split())


def verdicts(solution):
    return {key: claim["verdict"] for key, claim in solution.to_dict()["check"]["claims"].items()}


def test_random_combinations_of_options():
    assert sum(map(try_combination, range(40))) > 30


def test_a_figure_rounded_as_asked_is_right():
    # χ² = 5/36 ≈ 0.139
    assert verdicts(symreg.independence("2 1; 1 1", digits=1, check="chi2=0.1")) == {"chi2": "correct"}
    assert verdicts(symreg.independence("2 1; 1 1", check="chi2=0.1")) == {"chi2": "wrong"}


def test_an_absolute_value_is_marked_without_its_sign():
    # t = −4.0423/(25.395/√568) ≈ −3.79
    marked = symreg.solve(LINE, check="|t| = 3.79 > 2.228")
    assert verdicts(marked) == {"t_b1": "correct", "t_critical": "correct"}
    assert verdicts(symreg.solve(LINE, check="|t|=4.1")) == {"t_b1": "wrong"}
    with pytest.raises(symreg.InputError, match="never negative"):
        symreg.solve(LINE, check="|t|=-3.79")


def test_verdicts_name_no_raw_key():
    report = words(symreg.solve(LINE, at=3, check="pred_low=3, t_critical=2.228, p_F=0.3"))
    for label in ("lower limit of the prediction interval = 3", "t(α/2, df) = 2.228", "p(F) = 0.3"):
        assert label in report


def test_the_hint_for_a_pooled_column_is_in_words():
    solution = symreg.gof("20 12 8 2 1", fit="poisson")
    for key in ("observed", "expected"):
        assert "within each pooled class" in linear_text(formula_hint(solution, key).text)


def test_a_fitted_normal_cautions_when_the_divisor_decides():
    counts, middles = np.array([10, 9, 14, 10, 11]), np.arange(5, 50, 10)
    scores = np.repeat(middles, counts)

    def p(ddof):
        below = stats.norm.cdf([-np.inf, 10, 20, 30, 40, np.inf], scores.mean(), scores.std(ddof=ddof))
        return stats.chisquare(counts, counts.sum() * np.diff(below), ddof=2).pvalue

    question = {"observed": counts, "classes": "0-10 10-20 20-30 30-40 40-50", "fit": "normal"}
    between = (p(0) + p(1)) / 2
    (caution,) = symreg.gof(**question, alpha=f"{between:.6f}").cautions
    assert f"divisor n (p ≈ {p(0):#.4g}" in caution
    assert not symreg.gof(**question).cautions


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ({"givens": "n=17 k=2 SSR=30 SSE=20", "alternative": "less"}, "--alternative does not apply"),
        ({"givens": "n=17 r2=0.64", "alpha": "1%"}, "no use for --alpha. For the F test, give k"),
        ({"line": ["8x - 10y + 66 = 0", "40x - 18y = 214"], "alpha": "1%"}, "no use for --alpha"),
        ({"givens": "n=17 r2=0.64", "null": "b1=1"}, "The p-value for b₁ cannot be found"),
    ],
)
def test_solve_says_when_an_option_has_no_effect(question, said):
    assert said in words(symreg.solve(**question))


def test_no_other_test_decides_for_the_null_asked_about():
    assert symreg.solve("n=5 r=0.636", null="b1=1").decision is None


def test_find_says_why_a_key_is_undefined():
    solution = symreg.regress(x="1 2 3", y="2 4 6", diagnostics=True, find="p_bp")
    assert "p is undefined" in words(solution)


@pytest.mark.parametrize(
    ("command", "question", "message"),
    [
        (symreg.practice, {"alpha": 0.1}, "no option 'alpha'"),
        (symreg.practice, {"answers": "no"}, "True or False"),
        (symreg.independence, {"table": "1 6; 3 2", "homogeneity": [1]}, "True or False"),
        (symreg.gof, {"observed": "10 20", "find": ""}, "--find"),
        (symreg.gof, {"observed": "10 20", "sheet": "Spring"}, "no file"),
        (symreg.table, {"distribution": "z", "df": 3}, "leave out --df"),
    ],
)
def test_an_option_that_cannot_be_used_is_refused(command, question, message):
    with pytest.raises(symreg.InputError, match=message):
        command(**question)


def test_rounding_leaves_the_level_and_the_givens_alone():
    assert "p ≈ 0.044 ≤ 0.05, so reject" in words(symreg.binomial(8, 20, "1/5", places=1))
    assert "s² = 1.2²" in words(symreg.variance(n=10, sd="1.2", sigma=1, digits=1))


def test_a_sum_of_a_product_of_words_is_bracketed():
    assert "nΣ(price × size)" in words(symreg.derive("price = a + b*size"))


def test_coefficients_are_renamed_together_or_not_at_all():
    model = "y = b0 + b1*x + a*z"
    assert symreg.derive(model, notation="ab").render() == symreg.derive(model).render()


def test_an_open_sign_is_not_blamed_for_a_later_error():
    # A negative r is no evidence of a positive slope.
    marked = symreg.solve("n=17 k=1 SSR=12096 SSE=283", alternative="greater", check="r=-0.9885, reject=yes")
    assert verdicts(marked)["r"] == "correct"
