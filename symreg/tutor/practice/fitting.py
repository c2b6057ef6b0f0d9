"""Questions that give data for a line, a plane, a curve or a correlation."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.core.elementary import power
from symreg.core.markup import maths, text
from symreg.tutor.practice.dice import Dice
from symreg.tutor.practice.pairs import SETTINGS, draw_pairs
from symreg.tutor.practice.questions import Question, across, figure, level, part, rounded, say, typed

_GROWTH = (
    ("The number of bacteria in a culture, $y$ (thousands), was counted after $x$ hours.", 12, "3/2"),
    ("The mass of a drug left in the blood, $y$ (mg), was measured $x$ hours after a dose.", 240, "7/10"),
    ("The area of a pond covered by weed, $y$ (square metres), was measured after $x$ weeks.", 6, "8/5"),
)
_POWERS = (
    ("A ball rolls $y$ cm down a slope in $x$ seconds.", 9, "2"),
    ("Water leaves a tank at $y$ litres a minute when it is $x$ metres deep.", 40, "1/2"),
    ("A gas has pressure $y$ (kPa) when its volume is $x$ litres.", 400, "-3/2"),
)
_ARCHES = (
    ("The yield of a crop, $y$ (kg), was recorded on plots given $x$ doses of fertiliser.", 60, -1),
    ("The cost of making one item, $y$ (cents), was recorded for batches of $x$ hundred items.", 30, 1),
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
            "Test at the {level} level whether the slope differs from 0.",
            level=printed,
        ),
    ]
    if hard:
        parts.append(part("ci_b1_low ci_b1_high", "Find the matching confidence interval for the slope."))
    options = {"x": typed(*pairs.x), "y": typed(*pairs.y), "at": typed(pairs.at), "alpha": alpha}
    return Question((pairs.introduction, pairs.table), tuple(parts), "regress", options)


def plane(dice: Dice, hard: bool, effect: bool) -> Question:
    setting, size = dice.deal(SETTINGS), 9 if hard else 7
    first, second = sorted(dice.balanced(size, 3)), dice.balanced(size, 2)
    slopes = (dice.between(1, 1 + 2 * effect) * (1 if setting.rising else -1), dice.between(1, 1 + effect))
    reach = 2 if effect else 6
    errors: Sequence[Fraction | int] = (
        [dice.noise() * reach for _ in first] if hard else dice.balanced(size, reach, first, second)
    )
    steps = [
        Fraction(slopes[0] * u + slopes[1] * v + e) for u, v, e in zip(first, second, errors, strict=True)
    ]
    x1, x2, y = setting.x.values(first), setting.second.values(second), setting.y.values(steps)
    at = (dice.pick(x1[1:-1]), dice.pick(x2))
    alpha, printed = level(dice, hard)
    measures = {"a": setting.x, "b": setting.second, "y": setting.y}
    introduction = say(
        "For {n} {subjects}, $x_1$ is the {a}, $x_2$ is the {b} and $y$ is the {y}.",
        n=size,
        subjects=setting.subjects,
        **{hole: f"{measure.name} ({measure.unit})" for hole, measure in measures.items()},
    )
    parts = (
        part("b0 b1 b2", "Solve the normal equations to fit $ŷ = b_0 + b_1 x_1 + b_2 x_2$."),
        part("y_hat", "Predict $y$ when $x_1 = {a}$ and $x_2 = {b}$.", a=figure(at[0]), b=figure(at[1])),
        part("SSE r2", "Find the error sum of squares and the coefficient of determination."),
        part("F reject", "Test at the {level} level whether the regression is significant.", level=printed),
    )
    data = "\n".join(["x1 x2 y", *(typed(*row) for row in zip(x1, x2, y, strict=True))])
    options = {
        "data": data,
        "model": "y ~ x1 + x2",
        "at": f"x1={typed(at[0])}, x2={typed(at[1])}",
        "alpha": alpha,
    }
    table = across((text("$x_1$"), x1), (text("$x_2$"), x2), (text("$y$"), y))
    return Question((introduction, table), parts, "regress", options, "F_critical")


def _curve(
    story: str, x: list[Fraction], y: list[Fraction], keys: str, form: str, **options: str | bool
) -> Question:
    at = (x[1] + x[2]) / 2
    how = "By taking logarithms, fit" if "linearize" in options else "Solve the normal equations to fit"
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
        [rounded(dice.noise(), 1) for _ in x] if hard else dice.balanced(5, 4, x, [value**2 for value in x])
    )
    turn = x[len(x) // 2] + dice.between(0, 1)
    bend, top = bend * dice.between(1, 2), top + dice.between(-5, 5)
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
    parts = (
        part("Sxx Syy Sxy", "Find $S_{xx}$, $S_{yy}$ and $S_{xy}$."),
        part("r", "Find the product moment correlation coefficient."),
        part(
            "t_r reject",
            "Use a $t$ test at the {level} level to decide whether $x$ and $y$ are correlated.",
            level=printed,
        ),
    )
    options = {"x": typed(*pairs.x), "y": typed(*pairs.y), "alpha": alpha}
    return Question((pairs.introduction, pairs.table), parts, "correlate", options, "t_critical")


def spearman(dice: Dice, hard: bool, effect: bool) -> Question:
    story, first, second = dice.deal(_JUDGED)
    size = dice.between(7, 8)
    x = dice.shuffled(range(45, 90, 2))[:size]
    merit = [mark * effect + dice.noise() * 8 for mark in x]
    marks = sorted(dice.shuffled(range(40, 92))[:size])
    if hard:
        tied = dice.between(1, size - 1)
        marks[tied] = marks[tied - 1]
    order = sorted(range(size), key=merit.__getitem__)
    y = [marks[order.index(row)] for row in range(size)]
    alpha, printed = level(dice, hard)
    parts = (
        part("sum_d2", "Rank both sets of marks and find $Σd^2$."),
        part(
            "rho",
            "Find Spearman's rank correlation coefficient" + (", allowing for the tie." if hard else "."),
        ),
        part(
            "reject", "Test at the {level} level whether the two sets of marks tend to agree.", level=printed
        ),
    )
    options: dict[str, str | bool] = {"x": typed(*x), "y": typed(*y), "rank": True}
    options |= {"alternative": "greater", "alpha": alpha}
    setting = (say(story, n="seven" if size == 7 else "eight"), across((first, x), (second, y)))
    return Question(setting, parts, "correlate", options, "critical")
