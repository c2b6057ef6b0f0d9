"""McNemar's test, added in the way that docs/architecture.md describes."""

from typing import Annotated, Unpack

from symreg.api.commands import command
from symreg.api.options import Alpha, Option, Presentation
from symreg.core.answers import Answer
from symreg.core.page import Page
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.significance import Significance, write_decision, write_look_up
from symreg.core.work import Work
from symreg.reading.numbers import read_probability, read_whole

TEST = Significance("chi2", "chi2", ("df",))
SHEET = Sheet(
    define("b", "b", "number who changed to yes", domain=Domain.COUNT),
    define("c", "c", "number who changed to no", domain=Domain.COUNT),
    define("chi2", "χ^2", "statistic", "(b - c)^2/(b + c)", Domain.NONNEGATIVE, undefined="nobody changed"),
    define("df", "df", "degrees of freedom", "1", Domain.COUNT),
    TEST.sheet(),
)


def write(page: Page) -> None:
    page.section("Test statistic")
    page.work_out("chi2", "df")
    write_look_up(page, TEST)
    page.section("Conclusion")
    write_decision(page, TEST, "one direction of change is more common than the other")


@command
def mcnemar(
    b: Annotated[object, Option("Changed to yes", "How many changed from no to yes.", "N")] = None,
    c: Annotated[object, Option("Changed to no", "How many changed from yes to no.", "N")] = None,
    alpha: Alpha = "0.05",
    **_: Unpack[Presentation],
) -> Answer:
    """Test whether paired answers changed.

    Example: symreg mcnemar --b 21 --c 9
    """
    given = {"b": read_whole(b, "--b"), "c": read_whole(c, "--c")}
    work = Work(SHEET, {**given, "alpha": read_probability(alpha, "--alpha")})
    return Answer("McNemar's test", work, write, based_on="p")


if __name__ == "__main__":
    print(mcnemar(21, 9))
    print(mcnemar(21, 9, check="chi2=3.6, p=0.058"))
