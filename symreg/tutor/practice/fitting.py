"""Questions that give data for a line, a plane, a curve or a correlation."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.core.blocks import Table
from symreg.core.elementary import power
from symreg.core.markup import maths, text
from symreg.core.numerals import percent
from symreg.tutor.practice.dice import Dice
from symreg.tutor.practice.pairs import Measure, draw_pairs
from symreg.tutor.practice.questions import (
    Question,
    across,
    cells,
    f_test,
    figure,
    level,
    part,
    rounded,
    say,
    typed,
)

# The subjects, two predictors small enough to square by hand, the response, and whether each predictor raises it.
_PLANES = (
    ("students", Measure("revision time", "hours", 5, 1), Measure("number of classes missed", "", 3, 1),
     Measure("test mark", "out of 50", 28, 1), (1, -1)),
    ("used vans", Measure("age", "years", 5, 1), Measure("load space", "cubic metres", 6, 1),
     Measure("price", "thousands of dollars", 24, 1), (-1, 1)),
    ("deliveries", Measure("distance", "km", 6, 1), Measure("number of stops", "", 3, 1),
     Measure("delivery time", "minutes", 30, 1), (1, 1)),
    ("shops", Measure("advertising budget", "hundreds of dollars", 5, 1), Measure("number of staff", "", 4, 1),
     Measure("weekly revenue", "thousands of dollars", 25, 1), (1, 1)),
    ("winter days", Measure("noon temperature", "°C", 5, 1), Measure("wind speed", "m/s", 4, 1),
     Measure("gas consumption", "kWh", 40, 1), (-1, 1)),
)  # fmt: skip
_GROWTH = (
    ("A machine is worth $y$ hundred dollars when it is $x$ years old.", 160, "4/5"),
    ("The number of bacteria in a culture, $y$ (thousands), was counted after $x$ hours.", 12, "3/2"),
    ("The mass of a drug left in the blood, $y$ (mg), was measured $x$ hours after a dose.", 240, "7/10"),
    ("The area of a pond covered by weed, $y$ (square metres), was measured after $x$ weeks.", 6, "8/5"),
)
_POWERS = (
    ("A ball rolls $y$ cm down a slope in $x$ seconds.", 9, "2"),
    ("Water leaves a tank at $y$ litres a minute when it is $x$ metres deep.", 40, "1/2"),
    ("A gas has pressure $y$ (kPa) when its volume is $x$ litres.", 400, "-3/2"),
    ("A worker takes $y$ minutes to assemble a cabinet on attempt number $x$.", 80, "-1/2"),
)
_ARCHES = (
    ("The yield of a crop, $y$ (kg), was recorded on plots given $x$ doses of fertiliser.", 60, -1),
    ("The temperature of a greenhouse, $y$ (°C), was read $x$ hours after 11 a.m.", 31, -1),
    ("The waste from a process, $y$ (kg), was weighed when $x$ grams of an additive were used.", 30, 1),
)
_INTERVALS = (
    ("ci_b1_low ci_b1_high", "confidence interval for the slope"),
    ("mean_low mean_high", "confidence interval for the mean {y} when $x = {at}$"),
    ("pred_low pred_high", "prediction interval for one new value of the {y} when $x = {at}$"),
)
_JUDGED = (
    ("Two judges each gave marks to {n} cakes.", "First judge", "Second judge"),
    ("Each of {n} candidates was marked in a written test and at an interview.", "Written test", "Interview"),
    ("Each of {n} gymnasts was marked on the floor and on the beam.", "Floor", "Beam"),
)


def line(dice: Dice, hard: bool, effect: bool) -> Question:
    pairs = draw_pairs(dice, hard, effect)
    alpha, printed = level(dice, hard)
    parts = [
        part("Sxx Sxy", "Find $S_{xx}$ and $S_{xy}$."),
        part("b1 b0", "Find the least squares line of $y$ on $x$."),
        part("y_hat", "Predict the {y} when $x = {at}$.", y=pairs.setting.y.name, at=figure(pairs.at)),
        part("SSE r2", "Find the error sum of squares and the coefficient of determination."),
        part(
            "t_b1 t_critical reject",
            "Use a two-tailed $t$ test at the {level} level to decide whether the slope differs from 0.",
            level=printed,
        ),
    ]
    if hard:
        keys, interval = dice.deal(_INTERVALS)
        sure, name = percent(1 - Fraction(alpha)), pairs.setting.y.name
        parts.append(part(keys, f"Find a {{sure}} {interval}.", sure=sure, y=name, at=figure(pairs.at)))
    options = {"data": pairs.data, "at": typed(pairs.at), "alpha": alpha}
    return Question((pairs.introduction, pairs.table), tuple(parts), "regress", options)


def plane(dice: Dice, hard: bool, effect: bool) -> Question:
    (subjects, a, b, response, signs), size = dice.deal(_PLANES), dice.between(8, 9) if hard else 7
    reach = 2 if effect else 5
    if hard:
        first, second = ([dice.between(-most, most) for _ in range(size)] for most in (4, 2))
        errors = [round(dice.noise() * reach) for _ in first]
    else:
        first, second = dice.balanced(size, 3), dice.balanced(size, 2)
        errors = dice.balanced(size, reach, first, second)
    slopes = [sign * dice.between(1, 1 + effect) for sign in signs]
    steps = [slopes[0] * u + slopes[1] * v + e for u, v, e in zip(first, second, errors, strict=True)]
    rows = sorted(zip(a.values(first), b.values(second), response.values(steps), strict=True))
    at = (dice.pick(rows[1:-1])[0], dice.pick(rows)[1])
    alpha, printed = level(dice, hard)
    story = f"For {size} {subjects}, $x_1$ is the {a}, $x_2$ is the {b} and $y$ is the {response}."
    parts = (
        part("b0 b1 b2", "Solve the normal equations to fit $ŷ = b_0 + b_1 x_1 + b_2 x_2$."),
        part("y_hat", "Predict $y$ when $x_1 = {a}$ and $x_2 = {b}$.", a=figure(at[0]), b=figure(at[1])),
        part(
            "SSE r2 F",
            "Find the error sum of squares, the coefficient of determination and the $F$ statistic.",
        ),
        f_test(printed),
    )
    options = {
        "data": "\n".join(["x1 x2 y", *(typed(*row) for row in rows)]),
        "model": "y ~ x1 + x2",
        "at": f"x1={typed(at[0])}, x2={typed(at[1])}",
        "alpha": alpha,
    }
    header = tuple(map(text, ("$x_1$", "$x_2$", "$y$")))
    table = Table(header, tuple(zip(*map(cells, zip(*rows, strict=True)), strict=True)))
    return Question((say(story), table), parts, "regress", options)


def _curve(
    story: str, x: list[Fraction], y: list[Fraction], keys: str, form: str, **options: str | bool
) -> Question:
    at = (x[1] + x[2]) / 2
    how = (
        "Take logarithms, and use a least squares line to fit"
        if "linearize" in options
        else "Solve the normal equations to fit"
    )
    parts = (
        part(keys, "{how} the curve {form}.", how=how, form=maths(form)),
        part("y_hat", "Estimate $y$ when $x = {at}$.", at=figure(at)),
    )
    setting = (say(story), across((text("$x$"), x), (text("$y$"), y)))
    return Question(setting, parts, "regress", {"x": typed(*x), "y": typed(*y), "at": typed(at), **options})


def parabola(dice: Dice, hard: bool, effect: bool) -> Question:
    story, top, bend = dice.deal(_ARCHES)
    x = list(range(1, 8) if hard else range(5))
    errors: Sequence[Fraction | int] = (
        [rounded(dice.noise(), 1) for _ in x] if hard else dice.balanced(5, 3, x, [value**2 for value in x])
    )
    turn = x[len(x) // 2] + dice.between(0, 1)
    bend, top = bend * dice.between(1, 1 + (top > 50 or bend > 0)), top + dice.between(-3, 3)
    y = [Fraction(top + bend * (value - turn) ** 2 + error) for value, error in zip(x, errors, strict=True)]
    return _curve(story, list(map(Fraction, x)), y, "b0 b1 b2", "ŷ = b_0 + b_1 x + b_2 x^2", degree="2")


def _scattered(dice: Dice, value: Fraction, hard: bool) -> Fraction:
    return rounded(value * (1 + dice.noise() / 25), int(hard))


def exponential(dice: Dice, hard: bool, effect: bool) -> Question:
    story, start, rate = dice.deal(_GROWTH)
    start += dice.between(0, start // 2)
    x = [Fraction(value) for value in (range(1, 7) if hard else range(5))]
    y = [_scattered(dice, start * Fraction(rate) ** int(value), hard) for value in x]
    return _curve(story, x, y, "a b", "y = a e^{b x}", model="y = a*exp(b*x)", linearize=True)


def power_law(dice: Dice, hard: bool, effect: bool) -> Question:
    story, scale, exponent = dice.deal(_POWERS)
    scale += dice.between(0, scale // 2)
    x = [Fraction(value) for value in range(1, 7 if hard else 6)]
    y = [_scattered(dice, rounded(scale * power(value, Fraction(exponent)), 3), hard) for value in x]
    return _curve(story, x, y, "a b", "y = a x^b", model="y = a*x^b", linearize=True)


def pearson(dice: Dice, hard: bool, effect: bool) -> Question:
    pairs = draw_pairs(dice, hard, effect)
    alpha, printed = level(dice, hard)
    tails, kind, alternative = "two", "", "two-sided"
    if dice.between(0, 1):
        tails = "one"
        kind, alternative = ("positively ", "greater") if pairs.setting.rising else ("negatively ", "less")
    test = f"Use a {tails}-tailed $t$ test at the {{level}} level to decide whether $x$ and $y$ are {kind}correlated."
    parts = (
        part("Sxx Syy Sxy", "Find $S_{xx}$, $S_{yy}$ and $S_{xy}$."),
        part("r", "Find the product moment correlation coefficient."),
        part("t_r t_critical reject", test, level=printed),
    )
    options = {"data": pairs.data, "alternative": alternative, "alpha": alpha}
    return Question((pairs.introduction, pairs.table), parts, "correlate", options)


def spearman(dice: Dice, hard: bool, effect: bool) -> Question:
    story, first, second = dice.deal(_JUDGED)
    size = dice.between(7, 8)
    x = dice.shuffled(range(45, 90, 2))[:size]
    merit = [mark + dice.noise() * (8 if effect else 25) for mark in x]
    marks = sorted(dice.shuffled(range(40, 92))[:size])
    if hard:
        tied = dice.between(1, size - 1)
        marks[tied] = marks[tied - 1]
    order = sorted(range(size), key=merit.__getitem__)
    y = [marks[order.index(row)] for row in range(size)]
    alpha, printed = level(dice, hard)
    ties = ", giving tied marks the mean of their ranks," if hard else ""
    how = ", as the product moment correlation of the ranks" if hard else ""
    parts = (
        part("sum_d2", f"Rank both sets of marks{ties} and find $Σd^2$."),
        part("rho", f"Find Spearman's rank correlation coefficient{how}."),
        part(
            "reject",
            "Use a one-tailed test at the {level} level to decide whether the two sets of marks tend to agree.",
            level=printed,
        ),
    )
    options: dict[str, str | bool] = {"x": typed(*x), "y": typed(*y), "rank": True}
    options |= {"alternative": "greater", "alpha": alpha}
    setting = (
        say(story, n="seven" if size == 7 else "eight"),
        across((text(f"{first}, $x$"), x), (text(f"{second}, $y$"), y)),
    )
    return Question(setting, parts, "correlate", options)
