"""Goodness of fit to stated shares."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.chisquare.formulas import GOODNESS_OF_FIT, PEARSON
from symreg.chisquare.pearson import write_pearson
from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.markup import listed, text
from symreg.core.numerals import constant
from symreg.core.page import Page
from symreg.core.sheets import Sheet
from symreg.core.work import Given, Work


def goodness_of_fit(
    observed: Sequence[int], shares: Sequence[Fraction], classes: Sequence[str], alpha: Fraction
) -> Answer:
    given: dict[str, Given] = {
        "observed": Column(map(Fraction, observed)),
        "share": Column(shares),
        "k": len(observed),
        "alpha": alpha,
    }

    def write(page: Page) -> None:
        page.section("Hypotheses")
        page.say("$H_0$: the shares are {shares}.", shares=listed([constant(share) for share in shares]))
        page.say("$H_1$: at least one share differs.")
        page.section("Expected frequencies, $E = n p$ with {n}", n=page.equals("n"))
        write_pearson(
            page,
            "Class",
            classes,
            ["observed", "share", "expected"],
            text("the shares differ from those stated"),
        )

    return Answer(
        "Chi-square test of goodness of fit",
        Work(Sheet(GOODNESS_OF_FIT, PEARSON), given),
        write,
        "p",
        ("pearson",),
    )
