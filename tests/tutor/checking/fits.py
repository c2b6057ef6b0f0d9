"""How the simulated students work regression and correlation."""

from decimal import Decimal

from scipy import special, stats

from tests.tutor.checking.students import Problem, real, t_point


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


def ranks(rng):
    x, y = draw_pairs(rng, 7)
    n = len(x)
    ties = Decimal(sum(m**3 - m for values in (x, y) for m in map(values.count, set(values)))) / 12
    first, second = ([real(rank) for rank in stats.rankdata([*map(float, values)])] for values in (x, y))
    key = "rho_tie_formula" if ties else "rho"

    def work(s):
        pairs = list(zip(first, second, strict=True))
        d2 = s.write(
            "sum_d2", sum((a - b) ** 2 for a, b in pairs),
            ranks_opposed=lambda: sum((a + b - n - 1) ** 2 for a, b in pairs)
        )  # fmt: skip
        s.write(
            key, 1 - 6 * (d2 + ties) / (n**3 - n), ties_outside_six=lambda: 1 - (6 * d2 + ties) / (n**3 - n),
            rank_divisor=lambda: 1 - 6 * (d2 + ties) / s.choose(n**2 - 1, n**2 - n),
        )  # fmt: skip

    return Problem(
        "correlate", {"x": x, "y": y, "rank": True}, work, key, "ranks-opposed ties-outside-six rank-divisor"
    )


def about_the_means(x, y):
    return sum(a * b for a, b in zip(x, y, strict=True)) - sum(x) * sum(y) / len(x)


def correlation(rng):
    x, y = draw_pairs(rng, 6)
    n = len(x)

    def work(s):
        xx, yy = s.write("Sxx", about_the_means(x, x)), s.write("Syy", about_the_means(y, y))
        xy = s.write("Sxy", about_the_means(x, y), raw_sum=lambda: sums_of(x, y)[4])
        if s.choose(True, False):
            right = xy / (xx * yy).sqrt()
        else:
            sd_x, sd_y = s.write("sd_x", (xx / (n - 1)).sqrt()), s.write("sd_y", (yy / (n - 1)).sqrt())
            right = s.write("cov_xy", xy / (n - 1)) / (sd_x * sd_y)
        r = s.write("r", right, r_sign=lambda: -right, r_extra_root=lambda: abs(right).sqrt())
        df = s.write("df", n - 2, whole=True, pairs_df=lambda: n - 1)
        t = s.write("t_r", r * df.sqrt() / (1 - r**2).sqrt())
        tail = real(special.stdtr(float(df), -abs(float(t))))
        s.p_value("p", 2 * tail)
        s.look_up("t_critical", t_point(0.025, df), one_tail_for_two=lambda: t_point(0.05, df))

    mistakes = "raw-sum r-sign r-extra-root pairs-df one-tail-for-two"
    return Problem("correlate", {"x": x, "y": y}, work, "r r t_r p", mistakes)


def plane(rng):
    n = rng.randint(7, 12)
    u, v = ([Decimal(rng.randint(1, 15)) for _ in range(n)] for _ in range(2))
    slopes = [rng.choice([-1, 1]) * rng.uniform(1, 4) for _ in range(2)]
    y = [
        Decimal(round(80 + slopes[0] * int(a) + slopes[1] * int(b) + rng.gauss(0, 6)))
        for a, b in zip(u, v, strict=True)
    ]
    at = rng.randint(3, 12), rng.randint(3, 12)

    def work(s):
        pairs = {"S11": (u, u), "S12": (u, v), "S22": (v, v), "S1y": (u, y), "S2y": (v, y), "SST": (y, y)}
        uu, uv, vv, uy, vy, sst = (s.write(key, about_the_means(*pair)) for key, pair in pairs.items())
        divisor = uu * vv - uv**2
        b1, b2 = s.write("b1", (vv * uy - uv * vy) / divisor), s.write("b2", (uu * vy - uv * uy) / divisor)
        my, mu, mv = (sum(column) / n for column in (y, u, v))
        b0 = s.write("b0", my - b1 * mu - b2 * mv, intercept_sign=lambda: my + b1 * mu + b2 * mv)
        s.write("y_hat", b0 + b1 * at[0] + b2 * at[1])
        ssr = s.write("SSR", b1 * uy + b2 * vy)
        sse = s.write("SSE", sst - ssr)
        r2 = s.write("r2", ssr / sst, ssr_sse_swapped=lambda: sse / sst)
        df = s.write("df", n - 3, whole=True, error_df=lambda: n - 2)
        s.write("r2_adj", 1 - (1 - r2) * (n - 1) / df)
        msr, mse = s.write("MSR", ssr / 2), s.write("MSE", sse / df, mse_divisor=lambda: sse / (n - 1))
        s.write("F", msr / mse, f_inverted=lambda: mse / msr)
        point = real(special.fdtri(2, float(df), 0.95))
        s.look_up("F_critical", point, f_df_swapped=lambda: real(special.fdtri(float(df), 2, 0.95)))
        se = s.write("se_b1", (mse * vv / divisor).sqrt(), missing_root=lambda: mse * vv / divisor)
        s.write("t_b1", b1 / se)

    arguments = {"model": "y ~ u + v", "data": {"u": u, "v": v, "y": y}, "at": f"u={at[0]}, v={at[1]}"}
    mistakes = "intercept-sign ssr-sse-swapped error-df mse-divisor f-inverted f-df-swapped missing-root"
    return Problem("regress", arguments, work, "b0 b1 b2 y_hat SSE r2 r2_adj F se_b1 t_b1", mistakes)


def growth(rng):
    """y = a·bˣ by logarithms to base 10, or y = a·exp(bx) by natural ones."""
    n, natural = rng.randint(5, 8), rng.random() < 0.5
    x = [Decimal(each + 1) for each in range(n)]
    start, rate = rng.uniform(3, 40), rng.uniform(1.3, 2)
    y = [real(round(start * rate ** int(each) * rng.uniform(0.9, 1.1), 1)) for each in x]
    log, antilog, other = (Decimal.ln, Decimal.exp, lambda power: 10**power)
    if not natural:
        log, antilog, other = Decimal.log10, other, antilog

    def work(s):
        logs = [s.rounded(log(each)) for each in y]
        sx, sxx = sum(x), sum(each**2 for each in x)
        sy, sxy = s.write("sum_y", sum(logs)), s.write("sum_xy", sums_of(x, logs)[4])
        b1 = s.write("b1", (n * sxy - sx * sy) / (n * sxx - sx**2), uncentred_shortcut=lambda: sxy / sxx)
        b0 = s.write("b0", (sy - b1 * sx) / n)
        a = s.write("a", antilog(b0), no_antilog=lambda: b0, wrong_base=lambda: other(b0))
        b = s.write("b", b1 if natural else antilog(b1))
        s.write("y_hat", a * ((b * 4).exp() if natural else b**4))

    arguments = {
        "model": "y = a*exp(b*x)" if natural else "y = a*b^x",
        "x": x,
        "y": y,
        "linearize": True,
        "at": 4,
    }
    return Problem("regress", arguments, work, "a b y_hat", "uncentred-shortcut no-antilog wrong-base")


def trend(rng):
    n, first = rng.randint(5, 10), rng.randint(1990, 2015)
    years = [first + each for each in range(n)]
    middle, unit = Decimal(2 * first + n - 1) / 2, Decimal(1 if n % 2 else "0.5")
    rise = rng.uniform(2, 9)
    x, y = (
        [(year - middle) / unit for year in years],
        [Decimal(round(50 + rise * each + rng.gauss(0, 4))) for each in range(n)],
    )

    def work(s):
        _, sy, sxx, _, sxy = sums_of(x, y)
        sy = s.write("sum_y", sy, row_left_out=lambda: sy - y[1])
        sxx, sxy = s.write("sum_x2", sxx), s.write("sum_xy", sxy)
        b1, b0 = s.write("b1", sxy / sxx, slope_inverted=lambda: sxx / sxy), s.write("b0", sy / n)
        s.write("fitted", [b0 + b1 * each for each in x])
        x0 = (years[-1] + 2 - middle) / unit
        s.write("y_hat", b0 + b1 * x0, coefficients_swapped=lambda: b1 + b0 * x0)

    arguments = {"x": years, "y": y, "code": f"x = (year - {middle})/{unit}", "at": years[-1] + 2}
    return Problem(
        "regress", arguments, work, "b0 b1 y_hat", "row-left-out slope-inverted coefficients-swapped"
    )
