"""Simulated students. Their arithmetic is `decimal` and scipy, and shares nothing with the engine.

Each kind of problem is a function that draws the data and returns the solution's arguments, a page of
working, the final answers that may be asked for, and the listed mistakes that the page can make.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from random import Random

from scipy import special, stats


class SpoiltPageError(Exception):
    """The page cannot be finished, or holds a figure too coarse to count as honest work."""


class Student:
    """Writes each figure to `places` and goes on from what is written. `routes` seeds the choice of formulas."""

    def __init__(self, places, routes, mistake=None, slip=None):
        self.places, self.mistake, self.slip = places, mistake, slip
        self.page = {}
        self.faulty_key = None
        self._routes = Random(routes)

    def choose(self, *routes):
        return self._routes.choice(routes)

    def rounded(self, value, places=None):
        places = self.places if places is None else places
        return value if places is None else value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)

    def write(self, key, value, whole=False, places=None, **mistakes):
        """`mistakes` gives, by id, a function for what this step comes to when that mistake is made."""
        if (wrong := mistakes.get((self.mistake or "").replace("-", "_"))) and not self.faulty_key:
            value, self.faulty_key = wrong(), key
        slipped = self.slip and self.slip[0] == key
        self.faulty_key = key if slipped else self.faulty_key
        if isinstance(value, list):
            value = [self.slip[1](cell) if slipped and row == 1 else cell for row, cell in enumerate(value)]
            self.page[key] = [self.rounded(Decimal(cell), places) for cell in value]
            return self.page[key]
        value = Decimal(self.slip[1](Decimal(value)) if slipped else value)
        self.page[key] = figure = self.rounded(value, 0 if whole else places)
        if abs(figure - value) * 4 > abs(value) and key[0] != "p":
            raise SpoiltPageError
        return figure

    def look_up(self, key, value, **mistakes):
        """From a printed table."""
        places = None if self.places is None else self.choose(3, 3, self.places)
        return self.write(key, value, places=places, **mistakes)

    def p_value(self, key, value, **mistakes):
        figure = self.write(key, value, places=None if self.places is None else 4, **mistakes)
        if figure < Decimal("0.0003"):
            del self.page[key]


@dataclass
class Problem:
    command: str
    arguments: dict
    work: Callable[[Student], None]
    answers: str
    mistakes: str


def real(value):
    return Decimal(repr(float(value)))


def t_point(area, df):
    return real(special.stdtrit(float(df), 1 - area))


def chi2_point(area, df):
    return real(special.chdtri(float(df), area))


def draw_pairs(rng, least=5):
    n, scale, decimals = rng.randint(least, 12), rng.choice([10, 20, 50]), rng.choice([0, 0, 1])
    slope, start = rng.choice([-1, 1]) * rng.uniform(0.4, 6), rng.uniform(5, 90)
    x = [round(rng.uniform(1, scale), decimals) for _ in range(n)]
    noise = abs(slope) * scale * rng.uniform(0.08, 0.4)
    y = [round(start + slope * each + rng.gauss(0, noise), decimals) for each in x]
    return [real(each) for each in x], [real(each) for each in y]


def line_from_sums(s, n, sums, x0, data=None):
    sx, sy, sxx, syy, sxy = sums
    mx, my = s.write("mean_x", sx / n), s.write("mean_y", sy / n)
    route = s.choose("sums", "sums", "means", "deviations" if data else "sums")

    def centred(raw, first, second, means, columns):
        if route == "deviations":
            return sum((a - means[0]) * (b - means[1]) for a, b in zip(*columns, strict=True))
        return raw - (first * second / n if route == "sums" else n * means[0] * means[1])

    x, y = data or (None, None)
    xx = s.write("Sxx", centred(sxx, sx, sx, (mx, mx), (x, x)), raw_sum=lambda: sxx)
    yy = s.write("Syy", centred(syy, sy, sy, (my, my), (y, y)))
    xy = s.write("Sxy", centred(sxy, sx, sy, (mx, my), (x, y)), correction_alone=lambda: sx * sy / n)
    b1 = s.write(
        "b1", xy / xx,
        slope_x_on_y=lambda: xy / yy, slope_inverted=lambda: xx / xy, uncentred_shortcut=lambda: sxy / sxx,
    )  # fmt: skip
    b0 = s.write(
        "b0", s.choose(my - b1 * mx, my - b1 * mx, (sy - b1 * sx) / n), intercept_sign=lambda: my + b1 * mx
    )
    r = xy / (xx * yy).sqrt()
    s.write("r", r, r_sign=lambda: -r, r_extra_root=lambda: abs(r).sqrt())
    y_hat = s.write("y_hat", b0 + b1 * x0, coefficients_swapped=lambda: b1 + b0 * x0)
    route = s.choose("slope", "squares", "residuals" if data else "slope")
    if route == "residuals":
        fitted = s.write("fitted", [b0 + b1 * each for each in x])
        gaps = s.write("residual", [a - b for a, b in zip(y, fitted, strict=True)])
        sse = s.write("SSE", sum(gap**2 for gap in gaps))
        ssr = s.write("SSR", yy - sse)
    else:
        ssr = s.write("SSR", b1 * xy if route == "slope" else xy**2 / xx)
        sse = s.write("SSE", yy - ssr)
    s.write("r2", s.choose(ssr / yy, 1 - sse / yy), ssr_sse_swapped=lambda: sse / yy, r_for_r2=lambda: r)
    df = s.write("df", n - 2, whole=True, error_df=lambda: n - 1)
    mse = s.write("MSE", sse / df, mse_divisor=lambda: sse / s.choose(n, n - 1))
    sd = s.write("s", mse.sqrt(), missing_root=lambda: mse)
    se = s.write("se_b1", sd / xx.sqrt())
    t = s.write("t_b1", b1 / se, t_reversed=lambda: -b1 / se)
    s.p_value("p_b1", real(2 * special.stdtr(float(df), -abs(float(t)))))
    s.write("F", ssr / mse, f_inverted=lambda: mse / ssr)
    point = s.look_up(
        "t_critical", t_point(0.025, df), z_for_t=lambda: real(special.ndtri(0.975)),
        one_tail_for_two=lambda: t_point(0.05, df), table_df=lambda: t_point(0.025, df + 1),
    )  # fmt: skip
    s.write("ci_b1_high", b1 + point * se)
    leverage = 1 / Decimal(n) + (x0 - mx) ** 2 / xx
    se_pred = s.write(
        "se_pred", sd * (1 + leverage).sqrt(), prediction_without_one=lambda: sd * leverage.sqrt()
    )
    s.write("pred_high", y_hat + point * se_pred)


LINE_ANSWERS = "b1 b0 r r2 y_hat SSE s se_b1 t_b1 p_b1 F ci_b1_high pred_high"
LINE_MISTAKES = (
    "raw-sum correction-alone slope-x-on-y slope-inverted uncentred-shortcut intercept-sign r-sign r-extra-root "
    "coefficients-swapped ssr-sse-swapped r-for-r2 error-df mse-divisor missing-root t-reversed f-inverted z-for-t "
    "one-tail-for-two table-df prediction-without-one"
)


def sums_of(x, y):
    return (
        sum(x),
        sum(y),
        *(sum(a * b for a, b in zip(u, v, strict=True)) for u, v in ((x, x), (y, y), (x, y))),
    )


def line(rng):
    x, y = draw_pairs(rng)
    x0 = Decimal(round(rng.uniform(float(min(x)), float(max(x)))))

    def work(s):
        sx, sy, sxx, syy, sxy = sums_of(x, y)
        sums = (
            s.write("sum_x", sx), s.write("sum_y", sy, row_left_out=lambda: sy - y[2]),
            s.write("sum_x2", sxx, square_of_sum=lambda: sx**2), s.write("sum_y2", syy), s.write("sum_xy", sxy),
        )  # fmt: skip
        line_from_sums(s, len(x), sums, x0, (x, y))

    return Problem(
        "regress",
        {"x": x, "y": y, "at": x0},
        work,
        LINE_ANSWERS,
        f"{LINE_MISTAKES} row-left-out square-of-sum",
    )


def given_sums(rng):
    x, y = draw_pairs(rng)
    sums, x0 = sums_of(x, y), Decimal(round(rng.uniform(float(min(x)), float(max(x)))))
    given = dict(zip(("sum_x", "sum_y", "sum_x2", "sum_y2", "sum_xy"), sums, strict=True)) | {
        "n": len(x),
        "at": x0,
    }
    return Problem("solve", given, lambda s: line_from_sums(s, len(x), sums, x0), LINE_ANSWERS, LINE_MISTAKES)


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


def ranks(rng):
    x, y = draw_pairs(rng, 7)
    n = len(x)
    ties = Decimal(sum(m**3 - m for values in (x, y) for m in map(values.count, set(values)))) / 12
    first, second = ([real(rank) for rank in stats.rankdata([*map(float, values)])] for values in (x, y))
    key = "rho_tie_formula" if ties else "rho"

    def work(s):
        pairs = list(zip(first, second, strict=True))
        d2 = s.write(
            "sum_d2", sum((a - b) ** 2 for a, b in pairs), ranks_opposed=lambda: sum((a + b - n - 1) ** 2 for a, b in pairs)
        )  # fmt: skip
        s.write(
            key, 1 - 6 * (d2 + ties) / (n**3 - n), ties_outside_six=lambda: 1 - (6 * d2 + ties) / (n**3 - n),
            rank_divisor=lambda: 1 - 6 * (d2 + ties) / s.choose(n**2 - 1, n**2 - n),
        )  # fmt: skip

    return Problem(
        "correlate", {"x": x, "y": y, "rank": True}, work, key, "ranks-opposed ties-outside-six rank-divisor"
    )


KINDS = (line, line, given_sums, goodness_of_fit, table, poisson, ranks)
