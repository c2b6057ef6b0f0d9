"""Fitted distributions, against scipy's probabilities."""

import random
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import symreg
from tests.readback import assert_true_as_printed

COUNTS = [14, 31, 27, 16, 8, 4]
MEAN = float(np.average(range(6), weights=COUNTS))
MIDDLES = np.repeat(np.arange(5, 60, 10), COUNTS)
TENS = "0-10 10-20 20-30 30-40 40-50 50-60"
CUTS = [10, 20, 30, 40, 50]


def floats(solution, key):
    return [float(cell) for cell in solution.value(key)]


def prose(solution):
    return " ".join(solution.render("text").split())


@pytest.mark.parametrize(
    ("fit", "classes", "law", "cuts", "estimated"),
    [
        ("poisson", "0 1 2 3 4 5+", stats.poisson(MEAN), range(5), 1),
        ("Po(2.5)", None, stats.poisson(2.5), range(5), 0),
        ("poisson(mean=4)", "<2 2 3 4-5 6 7 or more", stats.poisson(4), [1, 2, 3, 5, 6], 0),
        ("poisson", "1 2 3 4 5 6", stats.poisson(MEAN + 1), range(1, 6), 1),
        ("binomial", "0 1 2 3 4 5", stats.binom(5, MEAN / 5), range(5), 1),
        ("binomial(n=9)", "0 1 2 3 4 >4", stats.binom(9, MEAN / 9), range(5), 1),
        ("B(6, 1/3)", None, stats.binom(6, 1 / 3), range(5), 0),
        ("geometric", None, stats.geom(1 / (MEAN + 1)), range(1, 6), 1),
        ("geometric", "0 1 2 3 4 5", stats.geom(1 / (MEAN + 1), loc=-1), range(5), 1),
        ("geometric(p=0.3)", "1 2 3 4 5 6+", stats.geom(0.3), range(1, 6), 0),
        ("normal", TENS, stats.norm(MIDDLES.mean(), MIDDLES.std(ddof=1)), CUTS, 2),
        (
            "normal",
            "<10 10-20 20-30 30-40 40-50 >50",
            stats.norm(MIDDLES.mean(), MIDDLES.std(ddof=1)),
            CUTS,
            2,
        ),
        ("normal(mean=25)", TENS, stats.norm(25, np.sqrt(np.mean((MIDDLES - 25) ** 2))), CUTS, 1),
        ("normal(sd=12)", TENS, stats.norm(MIDDLES.mean(), 12), CUTS, 1),
        (
            "normal(mu=5, variance=9)",
            "1-2 3-4 5-6 7-8 9-10 11-14",
            stats.norm(5, 3),
            [2.5, 4.5, 6.5, 8.5, 10.5],
            0,
        ),
        ("exponential", TENS, stats.expon(scale=MIDDLES.mean()), CUTS, 1),
        ("exponential(rate=0.04)", TENS, stats.expon(scale=25), CUTS, 0),
        ("exponential(mean=25)", TENS, stats.expon(scale=25), CUTS, 0),
        ("uniform", "0-1 1-3 3-6 6-8 8-9 9-10", stats.uniform(0, 10), [1, 3, 6, 8, 9], 0),
        ("uniform(a=0, b=12)", "<1 1-3 3-6 6-8 8-9 9+", stats.uniform(0, 12), [1, 3, 6, 8, 9], 0),
        ("uniform", "1 2-4 5-7 8-9 10 11", stats.randint(1, 12), [1, 4, 7, 9, 10], 0),
        ("uniform", None, stats.randint(1, 7), range(1, 6), 0),
    ],
)
def test_each_distribution(fit, classes, law, cuts, estimated):
    expected = 100 * np.diff([0, *law.cdf(list(cuts)), 1])
    unpooled = symreg.gof(COUNTS, classes=classes, fit=fit, no_pool=True, test="pearson")
    assert floats(unpooled, "expected") == pytest.approx(expected)
    assert float(unpooled.value("p")) == pytest.approx(
        stats.chisquare(COUNTS, expected, ddof=estimated).pvalue
    )
    pooled = symreg.gof(COUNTS, classes=classes, fit=fit)
    assert min(floats(pooled, "expected")) >= 5
    assert sum(floats(pooled, "expected")) == pytest.approx(100)
    assert pooled.value("df") == len(pooled.value("expected")) - 1 - estimated
    assert_true_as_printed(unpooled)
    assert_true_as_printed(pooled)


def test_the_estimate_is_made_before_pooling_and_the_working_says_how():
    solution = symreg.gof([25, 15, 7, 2, 1], classes="0 1 2 3 4+", fit="poisson")
    assert solution.value("lambda") == Fraction(39, 50)
    assert (solution.value("k_unpooled"), solution.value("k"), solution.value("df")) == (5, 3, 1)
    assert list(solution.value("observed")) == [25, 15, 10]
    for said in ("4+ is counted as 4", "by subtraction", "2 or more", "k = 3 classes after pooling"):
        assert said in prose(solution)


def test_a_rounded_estimate_flows_through_to_the_statistic():
    work = symreg.gof([25, 15, 7, 2, 1], fit="poisson").answer.work.changed({"lambda": Fraction(4, 5)})
    expected = 50 * np.diff([0, *stats.poisson.cdf([0, 1], 0.8), 1])
    assert float(work["chi2"]) == pytest.approx(stats.chisquare([25, 15, 10], expected).statistic)


def test_pooling_never_uses_up_the_degrees_of_freedom():
    estimated, given = (symreg.gof([4, 3, 1], fit=fit) for fit in ("poisson", "poisson(1)"))
    assert "would leave no degrees of freedom" in prose(estimated)
    assert (estimated.value("df"), estimated.decision["based_on"]) == (1, "p_yates")
    assert (given.value("df"), given.decision["based_on"]) == (2, "p_exact")


def test_it_says_when_not_pooling_would_change_the_conclusion():
    solution = symreg.gof([61, 30, 7, 0, 0, 2], fit="poisson(0.5)")
    assert not solution.decision["reject"]
    assert any("without pooling" in caution for caution in solution.cautions)


def test_it_says_when_pooling_less_would_change_the_conclusion():
    counts, law = [4, 13, 21, 22, 18, 9, 1, 8, 4], stats.poisson(3.2)
    solution = symreg.gof(counts, fit="poisson(3.2)")
    lenient = stats.chisquare([17, *counts[2:7], 12], 100 * np.diff([0, *law.cdf(range(1, 7)), 1])).pvalue
    assert not solution.decision["reject"]
    assert f"at most 20% are below 5 (p ≈ {lenient:.4g}" in solution.cautions[0]


def test_an_estimate_typed_in_stays_out_of_the_hypotheses():
    solution = symreg.gof([109, 65, 22, 3, 1], fit="poisson(0.6)", estimated=1)
    assert "H₀: the data follow a Poisson distribution. " in prose(solution)
    assert "λ = 0.6 (estimated from the data)" in prose(solution)


def test_rolls_of_a_die_are_tallied_by_face_and_not_pooled():
    rolls = "1 2 2 3 3 3 5 6 6 1 2 3"
    solution = symreg.gof(values=rolls, fit="uniform")
    assert (floats(solution, "observed"), solution.value("df")) == ([2, 3, 4, 0, 1, 2], 5)
    assert "Equally likely classes" in prose(symreg.gof(values=rolls, fit="continuous uniform"))


def test_classes_with_gaps_are_widened_and_pooled_in_their_own_limits():
    said = prose(symreg.gof([5, 18, 42, 27, 8], classes="60-62 63-65 66-68 69-71 72-74", fit="normal"))
    assert "widen “60–62” to “62 or less” and “72–74” to “72 or more”" in said
    assert "65 or less" in said


@pytest.mark.parametrize(
    ("fit", "draw", "law"),
    [
        ("poisson", lambda random: random.poisson(300, 2000), stats.poisson),
        ("geometric", lambda random: random.geometric(0.02, 2000), lambda mean: stats.geom(1 / mean)),
        (
            "binomial(n=500)",
            lambda random: random.binomial(500, 0.4, 2000),
            lambda mean: stats.binom(500, mean / 500),
        ),
    ],
)
def test_hundreds_of_values(fit, draw, law):
    scores = draw(np.random.RandomState(1))
    below = law(scores.mean()).cdf(np.arange(fit == "geometric", scores.max()))
    shares = floats(symreg.gof(values=scores, fit=fit), "share")
    assert shares == pytest.approx(np.diff([0, *below, 1]), rel=1e-8)


def test_classes_in_falling_order():
    rising = symreg.gof(COUNTS, classes=TENS, fit="normal")
    falling = symreg.gof(COUNTS[::-1], classes=TENS.split()[::-1], fit="normal")
    assert falling.value("chi2") == rising.value("chi2")


def test_a_class_far_out_in_the_tail_keeps_its_digits():
    solution = symreg.gof(
        [10, 11, 0], classes="<0 0-30 30+", fit="normal(mean=0, sd=1)", no_pool=True, test="pearson"
    )
    assert floats(solution, "expected")[-1] == pytest.approx(21 * stats.norm.sf(30), rel=1e-11, abs=0)


@pytest.mark.parametrize("n", [40, 3000])
@pytest.mark.parametrize("fit", ["normal", "exponential", "uniform", "uniform(0, 100)"])
def test_scores_are_cut_into_equally_likely_classes(fit, n):
    rng = random.Random(n)
    scores = np.array([round(rng.betavariate(2, 3) * 100, 2) for _ in range(n)])
    law, estimated = {
        "normal": (stats.norm(scores.mean(), scores.std(ddof=1)), 2),
        "exponential": (stats.expon(scale=scores.mean()), 1),
        "uniform": (stats.uniform(scores.min(), np.ptp(scores)), 2),
        "uniform(0, 100)": (stats.uniform(0, 100), 0),
    }[fit]
    counts = np.bincount(np.searchsorted(law.ppf(np.arange(1, 7) / 7), scores + 1e-9), minlength=7)
    solution = symreg.gof(values=scores, fit=fit, bins=7)
    assert floats(solution, "observed") == list(counts)
    assert float(solution.value("p")) == pytest.approx(stats.chisquare(counts, ddof=estimated).pvalue)
    assert_true_as_printed(solution)


def test_scores_are_tallied_by_value_or_into_the_classes_given():
    scores = np.repeat(range(6), COUNTS)
    by_value = symreg.gof(values=scores, fit="poisson")
    assert by_value.value("chi2") == symreg.gof(COUNTS, fit="poisson").value("chi2")
    in_classes = symreg.gof(values=scores, classes="0 1 2 3+", fit="poisson")
    assert floats(in_classes, "observed") == [14, 31, 27, 28]
    assert float(in_classes.value("lambda")) == pytest.approx(MEAN)
    assert floats(symreg.gof(values=scores, classes="0-2 2-4 4-6"), "observed") == [45, 43, 12]
    assert floats(symreg.gof(values=scores, classes="[0,2] (2,4] (4,6]"), "observed") == [72, 24, 4]


@pytest.mark.parametrize(
    ("fit", "classes", "message"),
    [
        ("weibull", None, "Choose poisson"),
        ("poisson(k=2)", None, "cannot place"),
        ("poisson(-1)", None, "more than 0"),
        ("poisson(2, lambda=3)", None, "second time"),
        ("normal(50, 10)", "0-1 1-2 2-3", "Name each parameter"),
        ("binomial(n=4, p=1)", None, "between 0 and 1"),
        ("binomial(n=1)", None, "outside"),
        ("binomial", "0 1 2+", "number of trials"),
        ("poisson", "0 1 3", "no class holds 2"),
        ("poisson", "0-2 2-4 4-6", "both hold 2"),
        ("poisson", "0.5 1 2", "whole numbers"),
        ("poisson", "a b c", "cannot read 'a'"),
        ("poisson", "<9999 9999 10000+", "must start below"),
        ("normal", None, "give the classes"),
        ("normal", "0-1 1-2 2-3", "no degrees of freedom"),
        ("exponential", "-1-0 0-1 1-2", "outside"),
        ("uniform", "0-1 1-2 2+", "give both ends"),
        ("uniform(0, 1.5)", "0-1 1-2 2-3", "does not fit"),
    ],
)
def test_refusals(fit, classes, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.gof([20, 30, 10], fit=fit, classes=classes)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ({"observed": [9, 0, 0], "fit": "poisson"}, "no usable estimate"),
        ({"values": [3] * 20, "fit": "normal"}, "no usable estimate"),
        ({"values": [3] * 20, "fit": "uniform"}, "all the same"),
        ({"observed": [5, 2, 5], "fit": "poisson(50)"}, "rejected at any level"),
        ({"observed": [0, 8, 7], "classes": "0 1 2", "fit": "normal(mean=3, sd=0.001)"}, "next to it"),
        ({"values": [1, 2.5, 3], "fit": "poisson"}, "whole numbers"),
        ({"values": [1, 2, 3], "fit": "poisson", "bins": 3}, "continuous"),
        ({"values": [-1, 2, 3], "fit": "exponential"}, "outside"),
        ({"values": [1, 2, 30], "fit": "normal", "classes": "0-5 5-10"}, "above the class"),
    ],
)
def test_data_that_cannot_be_fitted(problem, message):
    with pytest.raises(symreg.InputError, match=message):
        symreg.gof(**problem)
