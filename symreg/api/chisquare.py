"""The chi-square commands."""

from fractions import Fraction
from typing import Annotated, Unpack

from symreg.api.commands import command
from symreg.api.options import Alpha, Option, Presentation
from symreg.chisquare.goodness import goodness_of_fit
from symreg.chisquare.independence import test_independence
from symreg.core.answers import Answer
from symreg.reading.lists import read_counts, read_items, read_numbers
from symreg.reading.numbers import read_probability
from symreg.reading.tables import read_count_table


@command
def gof(
    observed: Annotated[object, Option("Observed frequencies", "The count in each class.", "LIST")] = None,
    *,
    expected: Annotated[object, Option("Expected", "Shares, a ratio or counts.", "LIST")] = None,
    classes: Annotated[object, Option("Classes", "The name of each class.", "LIST")] = None,
    alpha: Alpha = "0.05",
    **_: Unpack[Presentation],
) -> Answer:
    """Test whether counts fit stated shares.

    Example: symreg gof --observed "35 50 30 10 25" --expected "20% 30% 10% 10% 30%"
    """
    counts = read_counts(observed, "--observed")
    parts = [Fraction(1)] * len(counts)
    if expected is not None:
        parts = read_numbers(
            expected.replace(":", " ") if isinstance(expected, str) else expected, "--expected"
        )
    names = [str(i + 1) for i in range(len(counts))] if classes is None else read_items(classes, "--classes")
    return goodness_of_fit(
        counts, [part / sum(parts) for part in parts], names, read_probability(alpha, "--alpha")
    )


@command
def independence(
    table: Annotated[
        object, Option("Table of counts", "Rows separated by ; or line breaks.", "TABLE")
    ] = None,
    *,
    alpha: Alpha = "0.05",
    **_: Unpack[Presentation],
) -> Answer:
    """Test whether the rows and columns of a table are independent.

    Example: symreg independence --table "30 20; 15 35"
    """
    return test_independence(read_count_table(table).counts, read_probability(alpha, "--alpha"))
