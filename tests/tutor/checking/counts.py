"""How the simulated students work the chi-square tests."""

from decimal import ROUND_HALF_UP, Decimal
from itertools import pairwise

from scipy import special, stats

from tests.tutor.checking.students import Problem, SpoiltPageError, chi2_point, real


def pearson(s, observed, expected, df, **df_mistakes):
    pairs = list(zip(observed, expected, strict=True))
    if s.choose(True, True, True, False):
        terms = s.write(
            "term", [(o - e) ** 2 / e for o, e in pairs],
            divided_by_observed=lambda: [(o - e) ** 2 / o for o, e in pairs],
            no_square=lambda: [abs(o - e) / e for o, e in pairs],
        )  # fmt: skip
        total = sum(terms)
    else:
        total = sum(s.rounded(o**2 / e) for o, e in pairs) - sum(observed)
    chi2 = s.write(
        "chi2", total, statistic_squared=lambda: s.choose(total**2, total.sqrt()),
        one_division=lambda: sum((o - e) ** 2 for o, e in pairs) / sum(expected),
    )  # fmt: skip
    df = s.write("df", df, whole=True, df_sample_size=lambda: sum(observed) - 1, **df_mistakes)
    critical = s.look_up("critical", chi2_point(0.05, df), wrong_tail=lambda: chi2_point(0.95, df))
    s.p_value("p", real(special.chdtrc(float(df), float(chi2))))
    right = chi2 >= critical
    s.page["reject"] = right != (s.mistake == "decision-reversed")
    s.faulty_key = "reject" if s.mistake == "decision-reversed" else s.faulty_key


PEARSON_MISTAKES = (
    "divided-by-observed no-square statistic-squared one-division df-sample-size wrong-tail decision-reversed"
)


def counts(rng, weights, n):
    drawn = rng.choices(range(len(weights)), [each * rng.uniform(0.7, 1.4) for each in weights], k=n)
    return [Decimal(drawn.count(each)) for each in range(len(weights))]


def whole_numbers(values):
    return [value.quantize(Decimal(1), ROUND_HALF_UP) for value in values]


def goodness_of_fit(rng):
    ratio = [rng.randint(2, 9) for _ in range(rng.randint(3, 6))]
    n = rng.randint(130, 400)
    observed = counts(rng, ratio, n)

    def work(s):
        right = [Decimal(n * part) / sum(ratio) for part in ratio]
        expected = s.write(
            "expected", right, expected_whole=lambda: whole_numbers(right),
            equal_expected=lambda: [Decimal(n) / len(ratio)] * len(ratio),
        )  # fmt: skip
        pearson(s, observed, expected, len(ratio) - 1, df_classes=lambda: len(ratio))

    arguments = {"observed": observed, "expected": ":".join(map(str, ratio))}
    return Problem(
        "gof", arguments, work, "chi2 chi2 p", f"{PEARSON_MISTAKES} expected-whole equal-expected df-classes"
    )


def table(rng):
    rows, columns = rng.choice([(2, 2), (2, 3), (3, 2), (3, 3), (2, 4), (3, 4)])
    cells = counts(rng, [1] * (rows * columns), rng.randint(25, 50) * rows * columns)
    grid = [cells[row * columns : (row + 1) * columns] for row in range(rows)]

    def work(s):
        right = [sum(row) * sum(column) / sum(cells) for row in grid for column in zip(*grid, strict=True)]
        expected = s.write("expected", right, expected_whole=lambda: whole_numbers(right))
        cell_count = rows * columns
        pearson(
            s,
            cells,
            expected,
            (rows - 1) * (columns - 1),
            df_cells=lambda: s.choose(cell_count, cell_count - 1),
        )

    return Problem(
        "independence", {"table": grid}, work, "chi2 chi2 p", f"{PEARSON_MISTAKES} expected-whole df-cells"
    )


def poisson(rng):
    rate, last = rng.uniform(1.5, 2.6), 4
    chances = [stats.poisson.pmf(value, rate) for value in range(last)]
    observed = counts(rng, [*chances, 1 - sum(chances)], rng.randint(150, 300))
    n = sum(observed)

    def work(s):
        mean = s.write("lambda", sum(value * count for value, count in enumerate(observed)) / n)
        each = [(-mean).exp() * mean**value / real(special.factorial(value)) for value in range(last + 1)]
        places = None if s.places is None else 4
        each = [s.rounded(chance, places) for chance in each]
        shares = s.write(
            "share", [*each[:-1], 1 - sum(each[:-1])], places=places, last_class_closed=lambda: each
        )
        expected = s.write("expected", [n * share for share in shares])
        pearson(s, observed, expected, last - 1, df_estimated=lambda: last)

    arguments = {"observed": observed, "classes": "0 1 2 3 4+", "fit": "poisson"}
    return Problem(
        "gof", arguments, work, "chi2 chi2 p", f"{PEARSON_MISTAKES} last-class-closed df-estimated"
    )


def normal(rng):
    """z is rounded to 2 places and its area to 4, as a printed table has them."""
    start, width = rng.randint(10, 60), rng.choice([2, 4, 5, 10])
    edges = [Decimal(start + width * each) for each in range(6)]
    observed = counts(rng, [2, 4, 6, 4, 2], rng.randint(150, 300))
    n, middles = sum(observed), [(low + high) / 2 for low, high in pairwise(edges)]

    def work(s):
        total, squares = (
            sum(f * x**power for f, x in zip(observed, middles, strict=True)) for power in (1, 2)
        )
        mean, sd = s.write("mean", total / n), s.write("sd", ((squares - total**2 / n) / (n - 1)).sqrt())
        z = s.write("z", [(edge - mean) / sd for edge in edges[1:-1]], places=s.places and 2)
        below = [s.rounded(real(special.ndtr(float(each))), s.places and 4) for each in z]
        right = [n * (high - low) for low, high in pairwise([0, *below, 1])]
        if s.faulty_key is None and min(right) < 6:  # it would need pooling
            raise SpoiltPageError
        pearson(s, observed, s.write("expected", right), 2, df_estimated=lambda: 4)

    classes = " ".join(f"{low}-{high}" for low, high in pairwise(edges))
    arguments = {"observed": observed, "classes": classes, "fit": "normal"}
    return Problem("gof", arguments, work, "chi2 chi2 p", f"{PEARSON_MISTAKES} df-estimated")


def one_variance(rng):
    n, sigma = rng.randint(8, 30), Decimal(rng.randint(12, 90)) / 10
    sd = (sigma * real(rng.uniform(0.9, 1.5))).quantize(Decimal("0.01"))

    def work(s):
        variance = s.write("variance", sd**2)
        chi2 = s.write(
            "chi2", (n - 1) * variance / sigma**2,
            variance_times_n=lambda: n * variance / sigma**2, sd_for_variance=lambda: (n - 1) * sd / sigma,
        )  # fmt: skip
        df = s.write("df", n - 1, whole=True, df_variance=lambda: n)
        s.look_up("critical", chi2_point(0.05, df), wrong_tail=lambda: chi2_point(0.95, df))
        s.p_value("p", real(special.chdtrc(float(df), float(chi2))))

    arguments = {"n": n, "sd": sd, "sigma": sigma, "alternative": "greater"}
    return Problem(
        "variance", arguments, work, "chi2 p", "variance-times-n sd-for-variance df-variance wrong-tail"
    )
