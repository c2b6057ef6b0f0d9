"""Pearson's statistic, from the worksheet to the conclusion."""

from collections.abc import Sequence

from symreg.chisquare.formulas import PEARSON_TEST
from symreg.core.maths import Text
from symreg.core.page import Page
from symreg.core.significance import write_decision, write_density, write_look_up


def write_pearson(
    page: Page, heading: str, labels: Sequence[str], columns: Sequence[str], finding: Text
) -> None:
    gaps = ["observed - expected", "(observed - expected)^2"]
    page.worksheet([*columns, *gaps, "term"], "expected term", labels=(heading, labels), untotalled=gaps[1:])
    if page.work.column("expected").extremes()[0] >= 5:
        page.say("Every expected frequency is at least 5, so the chi-square approximation holds.")
    else:
        page.caution("An expected frequency is below 5, so the chi-square approximation may be poor.")
    page.section("Test statistic")
    page.work_out("chi2")
    page.section("Degrees of freedom")
    page.work_out("df")
    page.section("Critical value and p-value")
    write_look_up(page, PEARSON_TEST)
    page.section("Conclusion")
    write_decision(page, PEARSON_TEST, finding)
    write_density(page, PEARSON_TEST)
