"""Every kind of linear solution, on awkward data and with any options, read back from the page."""

import random
import re

import pytest

import symreg
from tests.readback import assert_true_as_printed, calculate

KINDS = {
    "line": ("y ~ t", {"at": 7, "both_lines": True, "diagnostics": True, "null": 1}),
    "origin": ("y ~ 0 + t", {"at": 7, "diagnostics": True}),
    "mean": ("y ~ 1", {"diagnostics": True}),
    "parabola": ("y ~ t", {"degree": 2, "at": 7, "versus": "y ~ t"}),
    "deviations": ("y ~ t + z", {"method": "deviations", "at": "7 2"}),
    "matrix": ("y ~ t + z", {"method": "matrix", "null": "b2=0.5"}),
    "groups": ("y ~ t*group", {"at": "t=7, group=b", "diagnostics": True}),
    "many": ("y ~ (t + z)*group + I(t^2) + I(z^2)", {}),
    "dependent": ("y ~ t + z + I(t + z)", {"at": "7 2", "diagnostics": True}),
    "weighted": ("y ~ t", {"weights": "1/t", "at": 7, "diagnostics": True}),
    "logs": ("log(y) ~ log(t)", {"at": 7}),
    "reciprocal": ("1/y ~ t + sqrt(z)", {"at": "7 2"}),
    "equation": ("y = a*t + b/t", {"at": 7}),
    "offset": ("y = z + a + b*t", {"at": "t=7, z=2"}),
    "responses": ("y + z ~ t", {"at": 7}),
    "trend": ("y ~ year", {"code": "auto", "degree": 2, "at": 2040}),
    "coded": ("y ~ year", {"code": ["u = (year - 2003)/5", "v = y - 10"], "at": 2040, "both_lines": True}),
    "growth": ("y ~ year", {"code": ["x = year - 2003", "y = log10(y)"], "at": 2020}),
    "stepwise": ("y ~ t + z + group", {"select": "stepwise", "alpha": 0.4}),
    "best": ("y ~ t + z + group", {"select": "best"}),
}


def sample(seed):
    dice = random.Random(seed)
    rows, places, level = dice.randint(5, 13), dice.choice((0, 1, 2)), dice.choice((0, 0, 10**5))
    numbers = {name: [round(dice.uniform(1, 9), places) for _ in range(rows)] for name in "tzy"}
    numbers["y"] = [round(each + level, places) for each in numbers["y"]]
    return numbers | {"year": list(range(2000, 2000 + rows)), "group": ["ab"[row % 2] for row in range(rows)]}


def lines(solution, *kinds):
    sections = solution.to_dict()["sections"]
    return [block["text"] for section in sections for block in section["blocks"] if block["kind"] in kinds]


def check(kind, seed):
    (model, options), dice = KINDS[kind], random.Random(f"{kind} {seed}")
    options = options | dice.choice([{}, {}, {"digits": 2}, {"digits": 7}, {"places": 2}])
    options |= {"alternative": dice.choice(["two-sided", "less", "greater"])}
    options |= {"notation": dice.choice(["b", "beta", "ab"])}
    solution = symreg.regress(model, sample(seed), **options)
    assert_true_as_printed(solution)
    for sentence in lines(solution, "prose"):
        if decision := re.match(r"([^,]*) ([≥≤<>]) ([^,]*), so (do not )?reject", sentence):
            left, right = (
                calculate(side.split(" ≈ ")[-1].split(" = ")[-1])[0] for side in decision.group(1, 3)
            )
            assert {"≥": left >= right, "≤": left <= right, "<": left < right, ">": left > right}[decision[2]]
            assert bool(decision[4]) == (decision[2] in "<>")
    key = dice.choice([key for key in solution if not isinstance(solution.value(key), symreg.Undefined)])
    found = symreg.regress(model, sample(seed), find=[key], **options)
    assert found.to_dict()["sections"], key


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("kind", KINDS)
def test_every_line_and_decision_reads_back(kind, seed):
    check(kind, seed)


@pytest.mark.parametrize(
    "code",
    [
        "auto",
        "x = (year - 2003)/3",
        "y = log10(sales)",
        "x = year - 2003; y = ln(sales)",
        "x = ln(year); y = ln(sales)",
    ],
)
def test_each_printed_trend_gives_its_own_prediction(code):
    data = {"year": range(2001, 2007), "sales": [12, 15, 14, 19, 25, 24]}
    solution = symreg.regress(data=data, code=code, at=2005)
    wanted, checked = float(solution["y_hat_decoded"]), 0
    for line in lines(solution, "equation"):
        if "predicted sales" in line and "year" in line:
            filled = line.replace("predicted sales", f"({wanted})").replace("year", "(2005)")
            left, right = (calculate(side)[0] for side in filled.split(" ≈ "))
            assert float(right) == pytest.approx(float(left), rel=2e-3), line
            checked += 1
    assert checked >= 2


def test_a_narrow_interval_keeps_its_width():
    solution = symreg.regress(x=[1, 2, 3, 4], y=[1000.01, 1000.03, 1000.02, 1000.05], at=2)
    (sentence,) = (line for line in lines(solution, "prose") if "the mean of y" in line)
    limits = map(float, re.findall(r"[\d.]+", sentence.partition("(")[2])[:2])
    assert list(limits) == pytest.approx(
        [float(solution[f"mean_{end}"]) for end in ("low", "high")], abs=0.006
    )
