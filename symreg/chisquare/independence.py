"""Independence in a contingency table."""

from collections.abc import Sequence
from fractions import Fraction

from symreg.chisquare.formulas import INDEPENDENCE, PEARSON
from symreg.chisquare.pearson import write_pearson
from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.markup import text
from symreg.core.page import Page
from symreg.core.sheets import Sheet
from symreg.core.work import Given, Work


def test_independence(counts: Sequence[Sequence[int]], alpha: Fraction) -> Answer:
    cells = [(i, j) for i, row in enumerate(counts) for j in range(len(row))]
    given: dict[str, Given] = {
        "observed": Column(Fraction(counts[i][j]) for i, j in cells),
        "row_total": Column(Fraction(sum(counts[i])) for i, _ in cells),
        "column_total": Column(Fraction(sum(row[j] for row in counts)) for _, j in cells),
        "rows": len(counts),
        "columns": len(counts[0]),
        "alpha": alpha,
    }

    def write(page: Page) -> None:
        page.section("Expected frequencies")
        page.add(page.line("expected", "E_{11}", row=0), "expected")
        write_pearson(
            page,
            "Cell",
            [f"{i + 1}, {j + 1}" for i, j in cells],
            ["observed", "expected"],
            text("they are associated"),
        )

    return Answer(
        "Chi-square test of independence",
        Work(Sheet(INDEPENDENCE, PEARSON), given),
        write,
        "p",
        ("expected",),
    )
