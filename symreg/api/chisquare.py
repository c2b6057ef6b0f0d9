"""The chi-square commands."""

from dataclasses import replace
from fractions import Fraction
from typing import Annotated, TypeAlias, Unpack

from symreg.api.commands import command
from symreg.api.options import (
    Alpha,
    Alternative,
    Data,
    DecimalMark,
    Option,
    Presentation,
    SheetName,
    flag,
    read_level,
)
from symreg.chisquare import inputs
from symreg.chisquare.conditions import P_KEYS, Request, Test
from symreg.chisquare.goodness import MOST_BINS, goodness_of_fit
from symreg.chisquare.hypotheses import model_of
from symreg.chisquare.independence import compare_in_table, sides_of
from symreg.chisquare.one_sample import one_proportion, one_spread
from symreg.chisquare.pooling import read_merges
from symreg.core.answers import Answer
from symreg.core.distributions import MOST_DEGREES
from symreg.core.errors import InputError
from symreg.core.significance import TAIL_OF_ALTERNATIVE
from symreg.reading.frames import frame_of_lists, read_frame
from symreg.reading.lists import read_items
from symreg.reading.numbers import read_number, read_probability, read_whole

WhichTest: TypeAlias = Annotated[
    Test | None,
    Option(
        "Deciding test",
        "The test that the conclusion rests on; by default the conditions choose.",
        choices=tuple(P_KEYS),
    ),
]
RawValues: TypeAlias = Annotated[
    object,
    Option("Raw values", "One value for each subject, or the file's column of them.", "LIST"),
]


def _joining(things: str) -> Option:
    return Option(f"Merge {things}", f'Join {things}, by name or position: "1+2, 4+5".', "GROUPS")


def _request(alpha: object, test: Test | None, alternative: str) -> Request:
    return Request(read_level(alpha), test, TAIL_OF_ALTERNATIVE[alternative])


def _one_of(**given: object) -> str | None:
    """The name of the one that is given, if any."""
    names = [name for name, value in given.items() if value is not None and value is not False]
    if len(names) > 1:
        raise InputError(f"Give --{names[0]} or --{names[1].replace('_', '-')}, not both.")
    return names[0] if names else None


@command
def gof(
    data: Data = None,
    *,
    observed: Annotated[
        object,
        Option("Observed frequencies", "The count in each class, or the file's column of them.", "LIST"),
    ] = None,
    expected: Annotated[
        object,
        Option("Expected", "Counts, 20% 30% 50%, .2 .3 .5 or 9:3:3:1; equal shares by default.", "LIST"),
    ] = None,
    classes: Annotated[
        object, Option("Classes", 'Names, or values and ranges such as "0 1 2 3+" or "0-10 10-20".', "LIST")
    ] = None,
    fit: Annotated[
        object,
        Option(
            "Distribution to fit",
            'poisson, binomial, geometric, normal, exponential or uniform. A parameter left out of "binomial(n=6, '
            'p=1/5)" is estimated.',
            "DISTRIBUTION",
        ),
    ] = None,
    values: RawValues = None,
    bins: Annotated[
        object,
        Option("Number of classes", "Cut raw values into this many equally likely classes.", "K"),
    ] = None,
    estimated: Annotated[
        object,
        Option(
            "Parameters estimated",
            "How many parameters behind the expected values came from these data.",
            "K",
        ),
    ] = None,
    no_pool: Annotated[
        bool, flag("Do not pool", "Keep classes whose expected frequency is below 5.")
    ] = False,
    pool: Annotated[bool, flag("Pool neighbours", "Pool neighbouring classes of stated shares too.")] = False,
    merge: Annotated[object, _joining("classes")] = None,
    name: Annotated[object, Option("Variable", "What the classes are classes of.", "NAME")] = None,
    test: WhichTest = None,
    alpha: Alpha = "0.05",
    alternative: Alternative = "two-sided",
    sheet: SheetName = None,
    decimal: DecimalMark = None,
    **_: Unpack[Presentation],
) -> Answer:
    """Test whether counts fit stated shares or a distribution.

    Example: symreg gof --observed "35 50 30 10 25" --expected "20% 30% 10% 10% 30%"
    """
    _one_of(expected=expected, fit=fit)
    _one_of(classes=classes, bins=bins)
    _one_of(pool=pool, merge=merge, no_pool=no_pool)
    if data is not None and not inputs.holds_columns(data):
        if observed is not None:
            raise InputError("The observed frequencies are given twice.")
        data, observed = None, data
    _one_of(observed=observed, values=values)
    if data is None:
        lists = inputs.lists_as_given(observed, expected, classes, values, decimal)
    else:
        typed = inputs.Lists(observed, expected, classes, None if values is None else str(values))
        lists = inputs.lists_in_frame(read_frame(data, sheet, decimal), typed, fitted=fit is not None)
    model = model_of(
        lists if name is None else replace(lists, name=str(name)),
        fit,
        None if bins is None else read_whole(bins, "--bins", 2, MOST_BINS),
        None if estimated is None else read_whole(estimated, "--estimated"),
        decimal,
    )
    return goodness_of_fit(
        model,
        _request(alpha, test, alternative),
        False if no_pool else pool or None,
        None if merge is None else read_merges(merge, model.sample.labels, "--merge", model.sample.typed),
    )


@command
def independence(
    data: Data = None,
    *,
    table: Annotated[
        object, Option("Table of counts", "Rows separated by ; or line breaks.", "TABLE")
    ] = None,
    rows: Annotated[
        object, Option("Rows", "The file's column that gives the rows, or a label for each row.", "NAMES")
    ] = None,
    cols: Annotated[
        object, Option("Columns", "The file's column that gives the columns, or a label for each.", "NAMES")
    ] = None,
    names: Annotated[
        object,
        Option("Variables", 'What the rows and the columns classify: "Shift, Result".', "NAMES"),
    ] = None,
    homogeneity: Annotated[bool, flag("Homogeneity", "Each row is a separate sample.")] = False,
    merge_rows: Annotated[object, _joining("rows")] = None,
    merge_cols: Annotated[object, _joining("columns")] = None,
    test: WhichTest = None,
    alpha: Alpha = "0.05",
    alternative: Alternative = "two-sided",
    sheet: SheetName = None,
    decimal: DecimalMark = None,
    **_: Unpack[Presentation],
) -> Answer:
    """Test whether the rows and columns of a table are independent.

    Example: symreg independence --table "30 20; 15 35" --rows "Day Evening" --cols "Pass Fail"
    """
    counts = inputs.table_of(data, table, rows, cols, sheet, decimal)
    if names is not None:
        both = read_items(names, "--names")
        if len(both) != 2:
            raise InputError('--names takes two, for the rows and then the columns: "Shift, Result".')
        counts = replace(counts, row_name=both[0], column_name=both[1])
    down, across = sides_of(counts)
    merges = (
        None if merge_rows is None else read_merges(merge_rows, down.labels, "--merge-rows"),
        None if merge_cols is None else read_merges(merge_cols, across.labels, "--merge-cols"),
    )
    return compare_in_table(counts, _request(alpha, test, alternative), homogeneity, merges)


@command
def binomial(
    successes: Annotated[object, Option("Successes", "The number of successes.", "K")] = None,
    trials: Annotated[object, Option("Trials", "The number of trials.", "N")] = None,
    p: Annotated[object, Option("Probability", "The probability of success under H₀.", "P")] = "1/2",
    *,
    alpha: Alpha = "0.05",
    alternative: Alternative = "two-sided",
    **_: Unpack[Presentation],
) -> Answer:
    """Test one proportion, exactly.

    Example: symreg binomial --successes 8 --trials 20 --p 1/5
    """
    if successes is None or trials is None:
        raise InputError("Give both --successes and --trials.")
    n = read_whole(trials, "--trials", 1)
    return one_proportion(
        read_whole(successes, "--successes", 0, n),
        n,
        read_probability(p, "--p"),
        read_level(alpha),
        TAIL_OF_ALTERNATIVE[alternative],
    )


def _spread(value: object, option: str, may_be_zero: bool) -> Fraction:
    number = read_number(value, f"--{option}")
    if number < 0 or not (number or may_be_zero):
        raise InputError(f"--{option} must be {'0 or more' if may_be_zero else 'more than 0'}, not {value}.")
    return number


@command
def variance(
    data: Data = None,
    *,
    n: Annotated[object, Option("Sample size", "The number of values.", "N")] = None,
    sd: Annotated[object, Option("Sample standard deviation", "s, as the question gives it.", "S")] = None,
    sigma: Annotated[
        object,
        Option(
            "Standard deviation under H₀",
            "σ₀, the value to test. Leave it out for the interval alone.",
            "SIGMA0",
        ),
    ] = None,
    variance: Annotated[object, Option("Sample variance", "s², in place of --sd.", "S2")] = None,
    sigma2: Annotated[object, Option("Variance under H₀", "σ₀², in place of --sigma.", "VARIANCE0")] = None,
    values: RawValues = None,
    divisor: Annotated[
        str, Option("Divisor", "The divisor of --sd or --variance.", choices=("n-1", "n"))
    ] = "n-1",
    alpha: Alpha = "0.05",
    alternative: Alternative = "two-sided",
    sheet: SheetName = None,
    decimal: DecimalMark = None,
    **_: Unpack[Presentation],
) -> Answer:
    """Test the variance of a normal population, and give its confidence interval.

    Example: symreg variance --n 25 --sd 3.5 --sigma 7.2 --alternative less
    """
    if data is not None and values is None and not inputs.holds_columns(data):
        data, values = None, data
    figures = {}
    if null := _one_of(sigma=sigma, sigma2=sigma2):
        key, value = ("sigma0", sigma) if null == "sigma" else ("variance0", sigma2)
        figures[key] = _spread(value, null, False)
    elif alternative != "two-sided":
        raise InputError(
            "Give the value to test: --sigma for a standard deviation, or --sigma2 for a variance."
        )
    level, tail = read_level(alpha), TAIL_OF_ALTERNATIVE[alternative]
    spread = _one_of(sd=sd, variance=variance)
    if data is None and values is None:
        if n is None or spread is None:
            raise InputError("Give the sample as --n with --sd or --variance, or as raw --values.")
        figures[spread] = _spread(variance if sd is None else sd, spread, True)
        figures["n"] = Fraction(read_whole(n, "--n", 2, MOST_DEGREES))
        return one_spread(figures, None, level, tail, divisor)
    if spread or n is not None:
        raise InputError("Give the raw values, or --n and --sd, not both.")
    if divisor != "n-1":
        raise InputError("--divisor describes --sd or --variance. Raw values give the same test with either.")
    frame = frame_of_lists({"values": values}, decimal) if data is None else read_frame(data, sheet, decimal)
    if data is not None and values is None and len(frame.names) > 1:
        raise InputError(f"Say which column to use, with --values. The columns are {', '.join(frame.names)}.")
    column = frame.names[0] if data is None or values is None else frame.find(str(values))
    chosen = frame.select([column])
    if len(chosen.numbers[column]) < 2:
        raise InputError("A variance needs at least 2 values.")
    return replace(one_spread(figures, chosen.numbers[column], level, tail, divisor), notes=chosen.notes)
