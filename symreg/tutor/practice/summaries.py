"""Questions that give summaries and no data: sums, two lines, or part of an ANOVA table."""

from fractions import Fraction

from symreg.core.blocks import Prose, Table
from symreg.core.columns import Column
from symreg.core.markup import listed, maths, text
from symreg.core.work import Work
from symreg.regression.formulas import SUMS
from symreg.tutor.practice.dice import Dice
from symreg.tutor.practice.pairs import SETTINGS, draw_pairs
from symreg.tutor.practice.questions import Question, f_test, figure, level, part, rounded, say, typed

# The slope of y on x and of x on y. At the easy level their product is the square of a short decimal.
_EASY_SLOPES = ("4/5 9/20", "8/5 2/5", "9/10 2/5", "5/4 1/5", "7/5 7/20", "9/5 9/20")
_HARD_SLOPES = ("3/4 2/3", "3/2 2/5", "5/6 3/5", "4/3 1/2", "7/4 2/7", "6/5 5/8")
_PAIRED = {
    1: (
        "the marks of a class in two tests, $x$ and $y$",
        "the ages of some husbands, $x$, and their wives, $y$",
    ),
    -1: (
        "the price of a product, $x$, and the demand for it, $y$",
        "the age of some machines, $x$, and their output, $y$",
    ),
}


def sums(dice: Dice, hard: bool, effect: bool) -> Question:
    pairs = draw_pairs(dice, hard, effect)
    work = Work(SUMS, {"x": Column(pairs.x), "y": Column(pairs.y), "n": len(pairs.x)})
    given = {key: work.number(key) for key in ("n", "sum_x", "sum_y", "sum_x2", "sum_y2", "sum_xy")}
    stated = [
        maths("{a} = {b}", a=maths(SUMS[key].symbol or key), b=figure(value)) for key, value in given.items()
    ]
    parts = (
        part("Sxx Syy Sxy", "Find $S_{xx}$, $S_{yy}$ and $S_{xy}$."),
        part("r", "Find the product moment correlation coefficient."),
        part("b1 b0", "Find the least squares line of $y$ on $x$."),
        part("y_hat", "Predict the {y} when $x = {at}$.", y=pairs.setting.y.name, at=figure(pairs.at)),
    )
    options: dict[str, str | tuple[str, ...]] = {
        "givens": tuple(f"{key}={typed(value)}" for key, value in given.items()),
        "at": typed(pairs.at),
    }
    setting = (pairs.introduction, Prose(("The data are summarised by ", *listed([*stated]), ".")))
    return Question(setting, parts, "solve", options)


def two_lines(dice: Dice, hard: bool, effect: bool) -> Question:
    sign = dice.pick((1, 1, -1))
    y_on_x, x_on_y = (
        sign * Fraction(slope) for slope in dice.pick(_HARD_SLOPES if hard else _EASY_SLOPES).split()
    )
    mean_x, sd_x = dice.between(28, 40), dice.between(2, 4)
    mean_y = mean_x + dice.between(-4, 3)

    def through_means(of_x: int, of_y: int) -> str:
        of_x, of_y = (of_x, of_y) if of_x > 0 else (-of_x, -of_y)
        first, second = ("" if abs(size) == 1 else abs(size) for size in (of_x, of_y))
        return f"{first}x {'+' if of_y > 0 else '-'} {second}y = {of_x * mean_x + of_y * mean_y}"

    lines = dice.shuffled(
        [
            through_means(y_on_x.numerator, -y_on_x.denominator),
            through_means(x_on_y.denominator, -x_on_y.numerator),
        ]
    )
    story = say(
        f"A report on {dice.pick(_PAIRED[sign])}, gives the two regression lines as "
        "{first} and {second}, without saying which is which. The variance of $x$ is {variance}.",
        first=maths(lines[0]),
        second=maths(lines[1]),
        variance=sd_x**2,
    )
    parts = (
        part("mean_x mean_y", "Find the means of $x$ and $y$."),
        part("b1 b_xy", "Decide which line is which, and give the slopes of $y$ on $x$ and of $x$ on $y$."),
        part("r", "Find the correlation coefficient."),
        part("sd_y", "Find the standard deviation of $y$."),
    )
    return Question((story,), parts, "solve", {"givens": (f"var_x={sd_x**2}",), "line": tuple(lines)})


def anova(dice: Dice, hard: bool, effect: bool) -> Question:
    setting, k, df = dice.deal(SETTINGS), dice.between(2, 4), dice.pick((10, 12, 15, 16, 20, 24))
    mean_square = Fraction(dice.between(40, 400), 10) if hard else Fraction(dice.between(2, 12) * 2)
    ratio = Fraction(dice.between(600, 2000) if effect else dice.between(50, 200), 100)
    explained = rounded(k * mean_square * (ratio if hard else rounded(ratio * 2, 0) / 2), 1)
    total = explained + df * mean_square
    alpha, printed = level(dice, hard)
    story = say(
        "For a sample of {subjects}, the {y} was regressed on several predictors, with an intercept. "
        "Some entries of the analysis of variance table are missing.",
        y=setting.y.name,
        subjects=setting.subjects,
    )
    blank = ("?",)
    table = Table(
        tuple(map(text, ("Source", "Sum of squares", "df", "Mean square", "$F$"))),
        (
            (("Regression",), (figure(explained),), (figure(k),), blank, blank),
            (("Error",), blank, blank, blank, ()),
        ),
        (("Total",), (figure(total),), (figure(k + df),), (), ()),
        labels=1,
    )
    parts = (
        part("SSE df", "Find the sum of squares and the degrees of freedom for error."),
        part("MSR MSE F", "Complete the table."),
        part("r2", "Find the coefficient of determination."),
        f_test(printed),
    )
    givens = (f"SSR={typed(explained)}", f"SST={typed(total)}", f"k={k}", f"df_total={k + df}")
    return Question((story, table), parts, "solve", {"givens": givens, "alpha": alpha})
