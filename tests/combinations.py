"""Random combinations of options, and what must hold of each. `python -m tests.combinations 0 2000` is a long run."""

import contextlib
import io
import json
import random
import re
import sys
import traceback
from fractions import Fraction
from unittest import mock

import symreg
from symreg import cli
from symreg.api.options import command_line, options_of
from symreg.render.formats import FORMATS, NOTATIONS
from symreg.render.records import section_records
from tests.readback import calculate, check_line

ODD = [
    None,
    True,
    0,
    -1,
    2.5,
    float("nan"),
    float("inf"),
    "",
    " ",
    "x",
    "1/0",
    b"1",
    [],
    [None],
    [[1]],
    {},
    {"a": 1},
]
ODD += [object(), 1j, 10**30, "1e-30", ()]
ROUNDINGS = [{"digits": str(n)} for n in (1, 1, 2, 3, 12, 45)]
ROUNDINGS += [{"places": str(n)} for n in (0, 0, 1, 2, 9, 40)]
LEVELS = ["0.05", "1%", "0.1", "0.5", "1/3", "0.001", "0.00001", "0.025"]
SIDES = ["two-sided", "less", "greater"]
P_KEYS = {"pearson": "p", "yates": "p_yates", "g": "p_G", "exact": "p_exact"}
TESTS = list(P_KEYS)
TOPICS = options_of(symreg.practice)["topic"][0].choices
NUMBER = r"−?\d+(?:\.\d+)?(?: × 10[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)?"
COMPARISON = re.compile(
    rf"(?:^|(?<=[≈=] )|(?<=\()|(?<=and ))(\|?{NUMBER}\|?) ([<>≤≥]) ({NUMBER})(?=[,)]| and)"
)


def some(dice, chance, **choices):
    return {name: dice.choice(values) for name, values in choices.items() if dice.random() < chance}


def counts(dice, size):
    low, high = dice.choice([(0, 2), (0, 6), (3, 12), (5, 40), (5, 40), (7, 7), (900, 1100)])
    return " ".join(str(dice.randint(low, high)) for _ in range(size))


def gof(dice):
    k = dice.choice([2, 2, 3, 4, 5, 6])
    whole, ranges = " ".join(map(str, range(k))), " ".join(f"{10 * i}-{10 * i + 10}" for i in range(k))
    continuous = ["normal", "normal(mu=20)", "normal(mu=22, sigma=9)", "exponential", "uniform"]
    discrete = ["poisson", "poisson(2)", "binomial", f"binomial(n={k - 1}, p=1/3)", "geometric", "uniform"]
    ratio = ":".join(str(dice.randint(1, 9)) for _ in range(k))
    question = dice.choice(
        [
            {"observed": counts(dice, k)},
            {"observed": counts(dice, k), "expected": ratio, **some(dice, 0.2, estimated=["0", "1"])},
            {"observed": counts(dice, k), "classes": whole, "fit": dice.choice(discrete)},
            {"observed": counts(dice, k), "classes": ranges, "fit": dice.choice(continuous)},
            {"values": counts(dice, 30), "bins": str(k), "fit": dice.choice(continuous)},
            {"values": counts(dice, 20), **some(dice, 0.7, fit=discrete)},
        ]
    )
    question |= some(dice, 0.1, pool=[True], no_pool=[True], merge=["1+2"], name=["Colour"])
    return (
        question | some(dice, 0.4, test=TESTS, alpha=LEVELS) | some(dice, 0.3 * (k == 2), alternative=SIDES)
    )


def independence(dice):
    rows, columns = dice.choice([(2, 2), (2, 2), (2, 2), (2, 3), (3, 2), (3, 3)])
    cells = counts(dice, rows * columns).split()
    question = {"table": "; ".join(" ".join(cells[row::rows]) for row in range(rows))}
    question |= some(dice, 0.15, homogeneity=[True], names=["Shift, Result"])
    question |= some(dice, 0.3 * (rows > 2), merge_rows=["1+2"]) | some(
        dice, 0.3 * (columns > 2), merge_cols=["2+3"]
    )
    return question | some(dice, 0.4, test=TESTS, alpha=LEVELS) | some(dice, 0.6 / rows, alternative=SIDES)


def binomial(dice):
    trials = dice.choice([1, 2, 5, 10, 20, 60, 400])
    successes = dice.choice([0, trials, trials // 2, dice.randint(0, trials)])
    chosen = some(dice, 0.6, p=["1/5", "0.5", "0.999", "1/3", "35%"], alpha=LEVELS, alternative=SIDES)
    return {"successes": str(successes), "trials": str(trials), **chosen}


def variance(dice):
    spreads = ["3.5", "7.2", "0.004", "1200", "1/3", "4"]
    sample = {
        "n": dice.choice(["2", "10", "25", "500"]),
        dice.choice(["sd", "variance"]): dice.choice([*spreads, "0"]),
    }
    sample = dice.choice(
        [sample | some(dice, 0.3, divisor=["n"]), {"values": counts(dice, dice.randint(2, 9))}]
    )
    null = some(dice, 0.85, **{dice.choice(["sigma", "sigma2"]): spreads})
    return sample | null | some(dice, 0.5, alpha=LEVELS, alternative=SIDES)


def solve(dice):
    n = dice.choice([2, 3, 5, 8, 12])
    x, y = ([int(each) for each in counts(dice, n).split()] for _ in "xy")
    squares = [sum(a * b for a, b in zip(u, v, strict=True)) for u, v in ((x, x), (y, y), (x, y))]
    sums = "n={} sum_x={} sum_y={} sum_x2={} sum_y2={} sum_xy={}".format(n, sum(x), sum(y), *squares)
    r = dice.choice(["0.636", "-0.8", "0", "1", "-1", "0.05", "0.9996"])
    question = dice.choice(
        [
            {"givens": sums},
            {"givens": sums, "remove": f"{x[0]} {y[0]}", **some(dice, 0.7, add=["3 4"])},
            {
                "givens": f"n={n + 3} mean_x=108 sd_x=9.9 mean_y=12.9 sd_y=3 r={r}",
                **some(dice, 0.4, divisor=["n"]),
            },
            {"givens": f"n={n} r={r}", **some(dice, 0.4, null=["rho=0.5"])},
            {"givens": f"n={n + 5} k={dice.randint(1, 3)} SSR={sum(x)} SSE={sum(y)}"},
            {"givens": f"n={n} b1={r} se_b1=0.31"},
            {"givens": f"n={n} Sxx=568 Sxy={sum(x)} Syy=15730 mean_x=14 mean_y=130"},
            {"givens": f"n={n + 4} sum_d2={dice.randint(0, 60)}"},
            {"givens": f"r12={r} r13=0.5 r23=0.3"},
            {"givens": f"n={n + 5} r2=0.64"},
            {"line": ["8x - 10y + 66 = 0", "40x - 18y = 214"], **some(dice, 0.5, givens=["var_x=9", "n=10"])},
            {"x": "1 2 3 4", "y": "2 p 7 9", "givens": "b1=2.3"},
            {"xtx": "5 15; 15 55", "xty": "20 69", **some(dice, 0.7, givens=["yty=90"])},
        ]
    )
    question |= some(dice, 0.12, null=["b1=1", "b0=2"], code=["x = (t - 20)/5"])
    return question | some(dice, 0.3, at=["10", "y=5", "-2.5"], alpha=LEVELS, alternative=SIDES)


def distribution(dice):
    family = dice.choice(["chi2", "t", "F", "z"])
    df = " ".join(dice.choices(["1", "2", "4", "30", "7.5", "5000"], k={"F": 2, "z": 0}.get(family, 1)))
    return {"distribution": family, **({"df": df} if df else {})}


def pvalue(dice):
    statistic = dice.choice(["0", "1", "2.5", "-2.5", "26.94", "1e-9", "400", "1/3"])
    return distribution(dice) | {"statistic": statistic} | some(dice, 0.6, tail=["upper", "lower", "two"])


def critical(dice):
    return distribution(dice) | some(dice, 0.6, tail=["upper", "lower", "two"], alpha=[*LEVELS, "0.975"])


def table(dice):
    return distribution(dice) | some(dice, 0.6, alpha=[*LEVELS, "0.1 0.9"])


def practice(dice):
    chosen = some(dice, 0.6, level=["easy", "hard"], answers=[True])
    return {"topic": dice.choice(TOPICS), "seed": str(dice.randrange(1000)), "count": "1", **chosen}


QUESTIONS = [
    *[gof, solve] * 4,
    *[independence] * 3,
    *[variance, practice] * 2,
    binomial,
    pvalue,
    critical,
    table,
]


def blocks_of(result):
    return [block for section in section_records(result.document) for block in section["blocks"]]


def assert_sound(result):
    """Every format renders, and each equation and comparison is true as printed."""
    for format in sorted({*FORMATS} - {"pdf"}):
        assert result.render(format)
    for block in blocks_of(result):
        if block["kind"] == "equation":
            check_line(block["text"])
        elif block["kind"] in ("prose", "caution", "verdict"):
            for clause in re.split(r"[.,:;] |\.$| and ", block["text"]):
                check_line(clause)
        for left, relation, right in COMPARISON.findall(block.get("text", "")):
            a, b = calculate(left)[0], calculate(right)[0]
            assert {"<": a < b, ">": a > b, "≤": a <= b, "≥": a >= b}[relation], block["text"]


def assert_decided_by_its_values(solution, question):
    record = solution.to_dict()
    if "test" in question and record["decision"]:
        assert record["decision"]["based_on"] == P_KEYS[question["test"]], "--test is ignored"
    if decision := record["decision"]:
        alpha = question.get("alpha", "0.05")
        level = Fraction(alpha.rstrip("%")) / (100 if "%" in alpha else 1)
        p = float(record["values"][decision["based_on"]]["decimal"])
        for limit in re.findall(rf"p [=≈] {NUMBER} [≤>] ({NUMBER})", " ".join(solution.render().split())):
            assert alpha == "1/3" or Fraction(limit) == level, "α is rounded"
        assert decision["reject"] == (p <= float(level))
        said = re.findall(r"so (reject|do not reject) H₀", " ".join(solution.render().split()))
        decides = decision["based_on"] in {block.get("key") for block in blocks_of(solution)}
        assert not (said and decides) or ("reject" if decision["reject"] else "do not reject") in said


def own_figures(solution):
    lines = (
        block for block in blocks_of(solution) if block["kind"] == "equation" and block["key"] in solution
    )
    figures = {line["key"]: re.split(" [=≈] ", line["text"])[-1] for line in lines}
    plain = {key: figure for key, figure in figures.items() if re.fullmatch(NUMBER, figure)}
    return {key: figure for key, figure in plain.items() if not re.search("[⁰¹²³⁴⁵⁶⁷⁸⁹]{4}", figure)}


def assert_own_figures_pass(dice, solution):
    figures = own_figures(solution)
    claims = {key: figures[key] for key in dice.sample(sorted(figures), min(len(figures), 6))}
    if solution.decision:
        claims["reject"] = "yes" if solution.decision["reject"] else "no"
    if not claims:
        return
    marked = solution.check(claims, hint=dice.random() < 0.3)
    assert_sound(marked)
    verdicts = {key: claim["verdict"] for key, claim in marked.to_dict()["check"]["claims"].items()}
    assert set(verdicts.values()) == {"correct"}, f"{claims} got {verdicts}"
    key = dice.choice(sorted(claims))
    wrong = {"yes": "no", "no": "yes"}.get(claims[key]) or dice.choice(["0", "-1.5", "0.37", "12", "1e9"])
    marked = solution.check(claims | {key: wrong}, hint=dice.random() < 0.3)
    assert_sound(marked)
    for block in blocks_of(marked):
        assert not re.search(r"[a-z]{3}_|_(critical|low|high|exact|yates)", block.get("claim", "")), block[
            "claim"
        ]


def assert_each_option_counts(name, question, shown):
    """Leaving out an option changes the output, unless it has its default value."""
    for option, usual in (
        ("alpha", "0.05"),
        ("alternative", "two-sided"),
        ("null", ""),
        ("at", ""),
        ("code", ""),
    ):
        if question.get(option, usual) != usual and name != "table":
            with contextlib.suppress(symreg.InputError):
                without = getattr(symreg, name)(**{key: question[key] for key in question.keys() - {option}})
                assert without.render() != shown or re.search(r"undefined|is\s+no\s+test", shown), (
                    f"--{option} is ignored"
                )


def assert_same_from_the_command_line(name, question, result):
    words = ["symreg", *command_line(name, question), "--format", "json"]
    with (
        mock.patch.object(sys, "argv", words),
        mock.patch.object(cli, "_tune_for_a_short_run"),
        mock.patch.object(cli.signal, "signal"),
        contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as printed,
        contextlib.suppress(SystemExit),
    ):
        cli.main()
    printed.seek(0)
    assert json.load(printed) == json.loads(result.render("json"))


def try_combination(seed, log=lambda call: None):
    """Returns whether the question was answered, and not refused."""
    dice = random.Random(seed)
    maker = dice.choice(QUESTIONS)
    name, question = maker.__name__, maker(dice)
    question |= (dice.choice(ROUNDINGS) if dice.random() < 0.7 else {}) | some(dice, 0.2, notation=NOTATIONS)

    def answered(**more):
        log(f"symreg.{name}(**{question | more})")
        with contextlib.suppress(symreg.InputError):
            return getattr(symreg, name)(**question | more)

    options = sorted(options_of(getattr(symreg, name)).keys() - {"quiz"})
    for option in [dice.choice(options), *dice.sample(sorted(question), 1)]:
        if (odd := answered(**{option: dice.choice(ODD)})) is not None:
            odd.render()
    if (result := answered()) is None:
        return False
    assert_sound(result)
    assert_same_from_the_command_line(name, question, result)
    if name == "practice":
        for problem in result.problems:
            assert not problem.solution.check(
                {key: problem.figures(key) for key in problem.question.keys}
            ).has_error
    elif name != "table":
        assert_decided_by_its_values(result, question)
        assert_own_figures_pass(dice, result)
        assert_each_option_counts(name, question, result.render())
        keys = sorted(result)
        for key in dice.sample(keys, min(len(keys), 4)):
            found = answered(find=key, **some(dice, 0.03, derive=[True]))
            assert blocks_of(found), "--find shows nothing"
            assert_sound(found)
            assert_decided_by_its_values(found, question)
        if keys:
            assert_own_figures_pass(dice, found)
    return True


if __name__ == "__main__":
    for seed in range(*map(int, sys.argv[1:])):
        calls = []
        try:
            try_combination(seed, calls.append)
        except Exception as error:
            print(seed, *calls[-1:], repr(error), *traceback.format_tb(error.__traceback__)[-1:], sep="\n  ")
