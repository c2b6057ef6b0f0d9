"""Questions that give counts: goodness of fit, a fitted distribution, or a contingency table."""

from collections.abc import Sequence
from fractions import Fraction
from math import comb, factorial

from symreg.core.maths import Math
from symreg.tutor.practice.dice import Dice
from symreg.tutor.practice.questions import Part, Question, across, level, part, say, typed

# The story, what is tested, what is classified, the classes, and the shares claimed.
_SHARES = (
    ("A die is thrown {n} times.", "the die is fair", "score", "1, 2, 3, 4, 5, 6", "1:1:1:1:1:1"),
    ("A clinic notes the day of each of {n} missed appointments.",
     "missed appointments are equally likely on each of the five days",
     "day", "Mon, Tue, Wed, Thu, Fri", "1:1:1:1:1"),
    ("A theory says that red, pink and white flowers occur in the ratio 1:2:1. A grower raises {n} plants.",
     "the data agree with the theory", "colour", "Red, Pink, White", "1:2:1"),
    ("Last year 40% of a town's commuters went by car, 30% by bus, 20% by train and 10% by bicycle. "
     "This year a random sample of {n} commuters was asked.", "the shares have changed since last year",
     "transport", "Car, Bus, Train, Bicycle", "40% 30% 20% 10%"),
    ("A café expects 50% of its drinks to be coffee, 25% tea, 15% juice and 10% cocoa. It records {n} orders.",
     "the orders agree with what the café expects", "drink", "Coffee, Tea, Juice, Cocoa", "50% 25% 15% 10%"),
    ("A cross of two strains of pea should give four kinds of seed, A, B, C and D, in the ratio 9:3:3:1. "
     "A botanist sorts {n} seeds.", "the data agree with this ratio", "kind of seed", "A, B, C, D", "9:3:3:1"),
    ("A museum has four entrances. The one used was noted for a random sample of {n} visitors.",
     "the entrances are equally popular", "entrance", "North, East, South, West", "1:1:1:1"),
    ("In one country 45% of people have blood group O, 40% group A, 10% group B and 5% group AB. "
     "A random sample of {n} people from one of its islands is tested.",
     "the island differs from the country as a whole", "blood group", "O, A, B, AB", "45% 40% 10% 5%"),
)  # fmt: skip
_POISSON = (
    ("The number of calls to a help desk was recorded in each of {n} five-minute periods.", "calls"),
    ("The number of flaws was counted in each of {n} rolls of cloth.", "flaws"),
    ("The number of goals scored by the home team was recorded in each of {n} matches.", "goals"),
    ("The number of orchids was counted in each of {n} equal squares of a meadow.", "orchids"),
)
_BINOMIAL = (
    ("Each of {n} pots was sown with {k} seeds, and the number that germinated was counted.", "seedlings"),
    ("Each of {n} players took {k} shots at a basket, and the number scored was counted.", "baskets"),
    ("Each of {n} boxes holds {k} eggs, and the number of brown ones in it was counted.", "brown eggs"),
)
# The story, the variable, its unit, mean and standard deviation.
_NORMAL = (
    ("The masses of {n} apples were recorded.", "mass", "g", 150, 10),
    ("The lifetimes of {n} batteries were recorded.", "lifetime", "hours", 60, 4),
    ("The heights of {n} students were recorded.", "height", "cm", 170, 8),
    ("A driver timed the same journey on {n} days.", "journey time", "minutes", 40, 5),
)
# Who was asked, the name and classes of each variable, and the weights of the second's classes.
# The easy level takes the first and last rows. Any association rises or falls down the rows.
_TABLES = (
    ("students", "year of study", "First year, Second year, Final year",
     "favourite place to work", "Library, Café, Home", (8, 5, 10)),
    ("components", "shift", "Day, Evening, Night", "grade", "Premium, Standard, Reject", (8, 15, 4)),
    ("patients", "treatment", "High dose, Low dose, Placebo", "outcome", "Better, Same, Worse", (12, 8, 5)),
    ("shoppers", "age group", "Young, Middle-aged, Retired", "way of paying", "Phone, Card, Cash", (6, 12, 6)),
    ("voters", "place of residence", "City, Town, Country",
     "opinion of a new tram line", "For, Undecided, Against", (10, 5, 8)),
    ("learner drivers", "amount of practice", "Daily, Weekly, Rarely", "test result", "Pass, Fail", (12, 10)),
    ("seedlings", "watering", "Daily, Weekly, Monthly", "survival", "Lived, Died", (15, 8)),
)  # fmt: skip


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
    story, claim, name, classes, claimed = dice.deal(_SHARES)
    weights = [int(share) for share in claimed.replace("%", "").replace(":", " ").split()]
    whole = [total for total in range(60, 250, 20) if not any(total * w % sum(weights) for w in weights)]
    total = dice.between(130, 290) if hard else dice.pick(whole)
    observed = dice.counts(total, [weight * (dice.between(7, 13) if effect else 1) for weight in weights])
    alpha, printed = level(dice, hard)
    options = {"observed": typed(*observed), "classes": classes, "name": name, "alpha": alpha}
    if len(set(weights)) > 1:
        options["expected"] = claimed
    parts = (part("expected", "Find the expected frequencies."), *_test_parts(printed, claim))
    table = across((name.capitalize(), classes.split(", ")), ("Frequency", observed))
    return Question((say(story, n=total), table), parts, "gof", options)


def _sampled(dice: Dice, hard: bool, effect: bool, weights: Sequence[Fraction | int]) -> list[int]:
    """Real counts depart from a model smoothly, and most often by being more spread out."""
    centre = Fraction(sum(k * weight for k, weight in enumerate(weights))) / sum(weights)
    spread = [weight * (1 + effect * (k - centre) ** 2 / 5) for k, weight in enumerate(weights)]
    return dice.counts(dice.between(120, 240) if hard else dice.pick((100, 100, 200)), spread)


def _fitted(
    dice: Dice,
    story: str,
    heading: str,
    observed: list[int],
    model: str,
    estimate: Part | None,
    **options: str,
) -> Question:
    alpha, printed = level(dice, hard=estimate is not None)
    setting = (
        say(story, n=sum(observed)),
        across((heading, options["classes"].split(", ")), ("Frequency", observed)),
        say("It is suggested that the data follow {model}.", model=model),
    )
    pooled = "Find the expected frequencies, pooling classes at the ends if any is below 5."
    parts = (
        *filter(None, [estimate]),
        part("expected", pooled),
        *_test_parts(printed, "the distribution fits"),
    )
    return Question(setting, parts, "gof", {"observed": typed(*observed), **options, "alpha": alpha})


def poisson(dice: Dice, hard: bool, effect: bool) -> Question:
    (story, name), mean = dice.deal(_POISSON), Fraction(dice.pick((10, 12, 15, 18, 20)), 10)
    observed = _sampled(dice, hard, effect, [mean**k / factorial(k) for k in range(8)])
    model, fit, estimate = "a Poisson distribution", "poisson", None
    if hard:
        while not observed[-1]:
            observed.pop()
        observed.append(0)  # an empty open class, so that the mean is known exactly
        estimate = part("lambda", "Estimate its mean from the data.")
    else:
        observed[4:] = [sum(observed[4:])]
        model, fit = f"{model} with mean {typed(mean)}", f"poisson({typed(mean)})"
    classes = ", ".join(map(str, range(len(observed)))) + "+"
    options = {"classes": classes, "fit": fit, "name": f"the number of {name}"}
    return _fitted(dice, story, name.capitalize(), observed, model, estimate, **options)


def binomial(dice: Dice, hard: bool, effect: bool) -> Question:
    (story, name), p, size = dice.deal(_BINOMIAL), Fraction(dice.between(3, 7), 10), dice.between(4, 5) + hard
    weights = [comb(size, k) * p**k * (1 - p) ** (size - k) for k in range(size + 1)]
    model, fit, estimate = "a binomial distribution", f"binomial(n={size})", None
    if hard:
        estimate = part("p_hat", "Estimate its probability of success from the data.")
    else:
        model, fit = f"{model} with probability of success {typed(p)}", f"binomial(n={size}, p={typed(p)})"
    options = {"classes": ", ".join(map(str, range(size + 1))), "fit": fit, "name": f"the number of {name}"}
    story, observed = story.replace("{k}", str(size)), _sampled(dice, hard, effect, weights)
    return _fitted(dice, story, name.capitalize(), observed, model, estimate, **options)


def normal(dice: Dice, hard: bool, effect: bool) -> Question:
    story, name, unit, mean, sd = dice.deal(_NORMAL)
    weights = (
        dice.pick(((1, 24, 38, 20, 11, 6), (6, 11, 20, 38, 24, 1))) if effect else (2, 14, 34, 34, 14, 2)
    )
    observed = _sampled(dice, hard, False, weights)
    classes = [f"{mean + sd * step}–{mean + sd * (step + 1)}" for step in range(-3, 3)]
    model, fit, estimate = "a normal distribution", "normal", None
    if hard:
        estimate = part(
            "mu sigma",
            "Estimate its mean and standard deviation from the class midpoints, with the divisor $n - 1$. "
            "From then on, treat the first and last classes as open-ended.",
        )
    else:
        classes[0], classes[-1] = f"<{mean - 2 * sd}", f"{mean + 2 * sd}+"
        model = f"{model} with mean {mean} and standard deviation {sd}"
        fit = f"normal(mean={mean}, sd={sd})"
    options = {"classes": ", ".join(classes), "fit": fit, "name": name}
    return _fitted(dice, story, f"{name.capitalize()} ({unit})", observed, model, estimate, **options)


def _counts(dice: Dice, weights: Sequence[int], hard: bool, effect: bool) -> list[list[int]]:
    """At the easy level the departures cancel along each margin, so the expected counts are whole numbers."""
    if hard:
        tilts = (1, *[0] * (len(weights) - 2), -1)
        return [
            dice.counts(
                dice.between(60, 110),
                [w * (4 + effect * row * t) for w, t in zip(weights, tilts, strict=True)],
            )
            for row in (1, 0, -1)
        ]
    gaps = sorted(dice.balanced(len(weights), 9 if effect else 3), reverse=True)
    return [
        [size * w + sign * gap for w, gap in zip(weights, gaps, strict=True)]
        for size, sign in ((dice.between(2, 5), 1), (dice.between(2, 5), -1))
    ]


def table(dice: Dice, hard: bool, effect: bool) -> Question:
    subjects, row_name, row_labels, column_name, column_labels, weights = dice.deal(_TABLES)
    rows, columns = row_labels.split(", ")[:: 1 if hard else 2], column_labels.split(", ")
    counts = _counts(dice, weights, hard, effect)
    alpha, printed = level(dice, hard)
    story = f"A random sample of {sum(map(sum, counts))} {subjects} was classified by {row_name} and by {column_name}."
    if len(rows) == len(columns) == 2:
        story += " Do not use Yates's correction."
    parts = (
        part("expected", "Find the expected frequencies, row by row, if the two are independent."),
        *_test_parts(printed, f"{row_name} and {column_name} are associated"),
    )
    options = {
        "table": "; ".join(typed(*row) for row in counts),
        "rows": ", ".join(rows),
        "cols": column_labels,
        "names": f"{row_name}, {column_name}",
        "alpha": alpha,
    }
    return Question(
        (say(story), across(("", columns), *zip(rows, counts, strict=True))), parts, "independence", options
    )
