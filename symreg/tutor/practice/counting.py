"""Questions that give counts: goodness of fit, a fitted distribution, or a contingency table."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb, factorial

from symreg.core.blocks import Block
from symreg.core.maths import Math
from symreg.tutor.practice.dice import Dice
from symreg.tutor.practice.questions import Part, Question, across, figure, level, part, say, typed

# The story, what is classified, the classes, and the shares claimed.
_SHARES = (
    ("A die is thrown {n} times to see whether it is fair.", "Score", "1 2 3 4 5 6", "1:1:1:1:1:1"),
    ("A clinic asks whether its {n} missed appointments are spread evenly over the week.",
     "Day", "Mon Tue Wed Thu Fri", "1:1:1:1:1"),
    ("A theory says that red, pink and white flowers occur in the ratio 1:2:1. A grower raises {n} plants.",
     "Colour", "Red Pink White", "1:2:1"),
    ("Last year 40% of a town's commuters went by car, 30% by bus, 20% by train and 10% by bicycle. "
     "This year {n} commuters were asked.", "Transport", "Car Bus Train Bicycle", "40%:30%:20%:10%"),
    ("A café expects 50% of its drinks to be coffee, 25% tea, 15% juice and 10% cocoa. It records {n} orders.",
     "Drink", "Coffee Tea Juice Cocoa", "50%:25%:15%:10%"),
)  # fmt: skip
_POISSON = (
    ("The number of calls to a help desk was recorded in each of {n} five-minute periods.", "Calls"),
    ("The number of flaws was counted in each of {n} rolls of cloth.", "Flaws"),
)
_BINOMIAL = (
    ("Each of {n} pots was sown with five seeds, and the number that germinated was counted.", "Seeds"),
    ("Each of {n} players took five shots at a basket, and the number scored was counted.", "Baskets"),
)
_NORMAL = (
    ("The masses of {n} apples were recorded.", "Mass (g)", 150, 10),
    ("The lifetimes of {n} batteries were recorded.", "Lifetime (hours)", 60, 4),
)
# Who was asked, and the name and classes of each of the two variables.
_TABLES = (
    ("students", "year of study", "First Second Third", "place of work", "Library Home Café"),
    ("components", "shift", "Morning Afternoon Night", "quality", "Good Fair Faulty"),
    ("patients", "treatment", "Tablet Spray Placebo", "outcome", "Better Same Worse"),
    ("shoppers", "age group", "Young Middle Older", "way of paying", "Card Cash Phone"),
)


def _disturbed(dice: Dice, weights: Sequence[Fraction | int], effect: bool) -> list[Fraction]:
    return [weight * Fraction(dice.between(5, 16) if effect else 10, 10) for weight in weights]


def _test_parts(printed: Math, claim: str) -> tuple[Part, ...]:
    return (
        part("chi2", "Calculate the chi-square statistic."),
        part(
            "df critical",
            "State the degrees of freedom and the critical value at the {level} level.",
            level=printed,
        ),
        part("reject", "Test whether {claim}, and state your conclusion in context.", claim=claim),
    )


def shares(dice: Dice, hard: bool, effect: bool) -> Question:
    story, name, classes, claimed = dice.deal(_SHARES)
    weights = [int(share.removesuffix("%")) for share in claimed.split(":")]
    total = dice.between(130, 290) if hard else dice.pick((120, 180, 240))
    observed = dice.counts(total, _disturbed(dice, weights, effect))
    alpha, printed = level(dice, hard)
    options = {"observed": typed(*observed), "classes": classes, "name": name.lower(), "alpha": alpha}
    if len(set(weights)) > 1:
        options["expected"] = claimed.replace(":", " ") if "%" in claimed else claimed
    parts = (
        part("expected", "Find the expected frequencies."),
        *_test_parts(printed, "the data fit these shares"),
    )
    table = across((name, classes.split()), ("Frequency", observed))
    return Question((say(story, n=total), table), parts, "gof", options)


def _fitted(
    dice: Dice,
    hard: bool,
    story: Block,
    name: str,
    classes: list[str],
    observed: list[int],
    fit: str,
    model: str,
) -> Question:
    alpha, printed = level(dice, hard)
    task = say(
        "It is suggested that the data follow {model}. Pool classes until every expected frequency is at least 5.",
        model=model,
    )
    options = {"observed": typed(*observed), "classes": " ".join(classes), "fit": fit, "alpha": alpha}
    table = across((name, classes), ("Frequency", observed))
    return Question((story, table, task), _test_parts(printed, "this distribution fits"), "gof", options)


def _total(dice: Dice, hard: bool) -> int:
    return dice.between(90, 180) if hard else 100


def poisson(dice: Dice, hard: bool, effect: bool) -> Question:
    story, name = dice.deal(_POISSON)
    mean, total = Fraction(dice.pick((12, 15, 18, 20)), 10), _total(dice, hard)
    observed = dice.counts(total, _disturbed(dice, [mean**k / factorial(k) for k in range(6)], effect))
    classes = [*map(str, range(6)), "6+"]
    fit, model = "poisson", "a Poisson distribution, with its mean estimated from the data"
    if not hard:
        fit, model = f"poisson({typed(mean)})", f"a Poisson distribution with mean {typed(mean)}"
    return _fitted(dice, hard, say(story, n=total), name, classes, [*observed, 0], fit, model)


def binomial(dice: Dice, hard: bool, effect: bool) -> Question:
    (story, name), p, total = dice.deal(_BINOMIAL), Fraction(dice.pick((3, 4, 5, 6)), 10), _total(dice, hard)
    observed = dice.counts(
        total, _disturbed(dice, [comb(5, k) * p**k * (1 - p) ** (5 - k) for k in range(6)], effect)
    )
    fit = "binomial(n=5)"
    model = "a binomial distribution, with its probability of success estimated from the data"
    if not hard:
        fit = f"binomial(n=5, p={typed(p)})"
        model = f"a binomial distribution with probability of success {typed(p)}"
    return _fitted(dice, hard, say(story, n=total), name, list(map(str, range(6))), observed, fit, model)


def normal(dice: Dice, hard: bool, effect: bool) -> Question:
    (story, name, mean, sd), total = dice.deal(_NORMAL), _total(dice, hard)
    observed = dice.counts(total, _disturbed(dice, (2, 14, 34, 34, 14, 2), effect))
    classes = [f"{mean + sd * step}-{mean + sd * (step + 1)}" for step in range(-3, 3)]
    fit = "normal"
    model = "a normal distribution, with its mean and standard deviation estimated from the data"
    if not hard:
        fit = f"normal(mean={mean}, sd={sd})"
        model = f"a normal distribution with mean {mean} and standard deviation {sd}"
    return _fitted(dice, hard, say(story, n=total), name, classes, observed, fit, model)


def _counts(dice: Dice, rows: int, columns: int, hard: bool, effect: bool) -> list[list[int]]:
    """At the easy level the departures cancel along each margin, so the expected counts are whole numbers."""
    sizes = [dice.between(2, 4) for _ in range(rows)]
    weights = [dice.pick((5, 6, 8, 10)) for _ in range(columns)]
    if hard:
        return [dice.counts(dice.between(60, 110), _disturbed(dice, weights, effect)) for _ in sizes]
    gaps = dice.balanced(columns, 8 if effect else 3)
    return [
        [size * w + sign * gap for w, gap in zip(weights, gaps, strict=True)]
        for size, sign in zip(sizes, (1, -1), strict=True)
    ]


def table(dice: Dice, hard: bool, effect: bool) -> Question:
    subjects, row_name, row_labels, column_name, column_labels = dice.deal(_TABLES)
    rows, columns = row_labels.split()[: 3 if hard else 2], column_labels.split()
    counts = _counts(dice, len(rows), len(columns), hard, effect)
    alpha, printed = level(dice, hard)
    story = say(
        "A random sample of {n} {subjects} was classified by {rows} and by {columns}.",
        n=figure(sum(map(sum, counts))),
        subjects=subjects,
        rows=row_name,
        columns=column_name,
    )
    parts = (
        part("expected", "Find the expected frequencies, row by row, if the two are independent."),
        *_test_parts(printed, f"{row_name} and {column_name} are associated"),
    )
    lines = [" ".join(columns), *(f"{label} {typed(*row)}" for label, row in zip(rows, counts, strict=True))]
    options = {"table": "; ".join(lines), "names": f"{row_name}, {column_name}", "alpha": alpha}
    printed_table = across(("", columns), *zip(rows, counts, strict=True))
    return Question((story, printed_table), parts, "independence", options)
