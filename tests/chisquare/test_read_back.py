"""Every kind of chi-square solution, read back as printed: its equations, worksheets and comparisons."""

import operator
import random
import re
from decimal import Decimal
from itertools import accumulate, pairwise

import pytest

import symreg
from tests.readback import assert_true_as_printed, calculate, check_line

ROUNDINGS = [{}, {}, {"digits": 2}, {"digits": 9}, {"places": 2}]
NUMBER = r"−?\d+(?:\.\d+)?(?: × 10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+)?"
COMPARISON = re.compile(rf"(?<![\w.])({NUMBER}) ([<>≤≥]) ({NUMBER})")
RELATIONS = {"<": operator.lt, ">": operator.gt, "≤": operator.le, "≥": operator.ge}
COLUMNS = {
    "O − E": lambda o, e: o - e,
    "(O − E)²": lambda o, e: (o - e) ** 2,
    "(O − E)²/E": lambda o, e: (o - e) ** 2 / e,
    "(|O − E| − 0.5)²/E": lambda o, e: (abs(o - e) - 0.5) ** 2 / e,
    "max(|O − E| − 0.5, 0)²/E": lambda o, e: max(abs(o - e) - 0.5, 0) ** 2 / e,
}


def counts(dice, k):
    most = dice.choice([3, 12, 60])
    return [dice.randint(1, most) if index < 2 else dice.randint(0, most) for index in range(k)]


def stated(dice):
    k = dice.randint(2, 5)
    return symreg.gof, {
        "observed": counts(dice, k),
        "expected": dice.choice([None, ":".join(str(dice.randint(1, 9)) for _ in range(k))]),
        "test": dice.choice([None, None, "g", "pearson"]),
    }


def two_classes(dice):
    way = dice.choice(
        [{"test": "yates"}, {"test": "exact"}, {"alternative": "less"}, {"alternative": "greater"}]
    )
    return symreg.gof, {"observed": counts(dice, 2), "expected": f"{dice.randint(1, 9)}:3", **way}


def discrete(dice):
    fit, classes = dice.choice(
        [
            ("poisson", "0 1 2 3 4+"),
            ("poisson(2.7)", "<2 2 3-4 5 6"),
            ("binomial(n=7)", "0 1 2 3 >3"),
            ("binomial(4, 0.35)", None),
            ("geometric", "1 2 3 4-5 6 or more"),
            ("geometric(1/3)", "0 1 2 3 4"),
            ("uniform", "1 2-3 4-6 7 8"),
        ]
    )
    way = dice.choice([{}, {}, {"no_pool": True, "test": "pearson"}])
    return symreg.gof, {"observed": counts(dice, 5), "fit": fit, "classes": classes, **way}


def continuous(dice):
    edges = list(accumulate(dice.randint(3, 9) for _ in range(7)))
    gap = dice.randint(0, 1)
    fits = [
        "normal",
        "normal(mean=24)",
        "normal(mean=24, variance=90)",
        "exponential",
        "exponential(mean=21)",
    ]
    return symreg.gof, {
        "observed": counts(dice, 6),
        "classes": [f"{low}-{high - gap}" for low, high in pairwise(edges)],
        "fit": dice.choice([*fits, "continuous uniform"]),
    }


def scores(dice):
    values = [round(dice.uniform(1, 90), 1) for _ in range(dice.randint(25, 60))]
    return symreg.gof, {"values": values, "fit": dice.choice(["normal", "exponential", "uniform"])}


def two_by_two(dice):
    way = dice.choice([{}, {"test": "yates"}, {"test": "exact"}, {"test": "g"}, {"alternative": "less"}])
    return symreg.independence, {"table": [counts(dice, 2), counts(dice, 2)], **way}


def larger_table(dice):
    table = [counts(dice, 3) for _ in range(3)]
    return symreg.independence, {"table": table, "merge_rows": dice.choice([None, "1+3"])}


def proportion(dice):
    n = dice.choice([5, 20, 150, 3000])
    return symreg.binomial, {
        "successes": dice.randint(n // 4, n // 2),
        "trials": n,
        "p": dice.choice(["1/2", "1/3", "0.35"]),
        "alternative": dice.choice(["two-sided", "less", "greater"]),
    }


def spread(dice):
    values = [dice.randint(100, 999) / 100 for _ in range(8)]
    sample = dice.choice([{"values": values}, {"n": dice.randint(2, 90), "sd": values[0]}])
    return symreg.variance, {
        **sample,
        "sigma": 3,
        "alternative": dice.choice(["two-sided", "less", "greater"]),
    }


KINDS = [stated, two_classes, discrete, continuous, scores, two_by_two, larger_table, proportion, spread]


def blocks_of(solution):
    return [block for section in solution.to_dict()["sections"] for block in section["blocks"]]


def figure(printed):
    """A printed number, and half a unit in its last place."""
    digits, _, power = printed.partition(" × ")
    unit = 10.0 ** Decimal(digits.replace("−", "-")).as_tuple().exponent * float(calculate(power or "1")[0])
    return float(calculate(printed)[0]), unit / 2 * (1 + 1e-6)


def check_worksheet(block):
    """Each later column follows from some E that rounds to the one printed."""
    for row in block["rows"]:
        cells = dict(zip(block["header"], row, strict=True))
        for heading in cells.keys() & COLUMNS:
            (o, _), (e, slack), (shown, own) = (figure(cells[key]) for key in ("O", "E", heading))
            nearest = min(max(o, e - slack), e + slack)
            reach = [COLUMNS[heading](o, each) for each in (e - slack, nearest, e + slack)]
            assert min(reach) - own <= shown <= max(reach) + own, (heading, row)


@pytest.mark.parametrize("kind", KINDS)
def test_every_line_reads_back(kind):
    dice = random.Random(kind.__name__)
    for _ in range(15):
        solve, problem = kind(dice)
        solution = solve(**problem, alpha=dice.choice(["5%", "1%", "0.1"]), **dice.choice(ROUNDINGS))
        assert_true_as_printed(solution)
        conclusions = []
        for block in blocks_of(solution):
            if block["kind"] == "table":
                check_worksheet(block)
            elif "reject H₀" in block.get("text", ""):
                conclusions.append(block["text"])
                comparisons = COMPARISON.findall(block["text"])
                assert comparisons, block["text"]
                for left, relation, right in comparisons:
                    assert RELATIONS[relation](calculate(left)[0], calculate(right)[0]), block["text"]
        assert ("do not reject" not in conclusions[0]) == solution.decision["reject"]


@pytest.mark.parametrize("kind", KINDS)
def test_every_key_can_be_found_alone(kind):
    solve, problem = kind(random.Random(kind.__name__))
    for key in solve(**problem):
        blocks = blocks_of(solve(**problem, find=key))
        assert any(block["kind"] in ("equation", "table", "prose") for block in blocks), key
        for block in blocks:
            if block["kind"] == "equation":
                check_line(block["text"])
