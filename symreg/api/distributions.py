"""The commands that take the place of printed tables: `pvalue`, `critical` and `table`."""

from fractions import Fraction
from typing import Annotated, TypeAlias, Unpack, cast

from symreg.api.commands import command
from symreg.api.options import Alpha, Option, Presentation, Rounding
from symreg.core.answers import Answer
from symreg.core.distributions import DEGREES_NEEDED, MOST_DEGREES, SYMMETRIC, Family
from symreg.core.errors import InputError
from symreg.core.look_up import critical_table, look_up
from symreg.core.significance import Tail
from symreg.reading.lists import read_numbers
from symreg.reading.numbers import read_number, read_probability

LARGEST_STATISTIC = 10**13
MOST_TABLE_ROWS = 200

Distribution: TypeAlias = Annotated[
    str, Option("Distribution", "The distribution.", "DISTRIBUTION", tuple(DEGREES_NEEDED), "argument")
]
Degrees: TypeAlias = Annotated[
    object, Option("Degrees of freedom", 'One number, or two for F: "3 20".', "DF")
]
Side: TypeAlias = Annotated[
    str | None,
    Option("Tail", "By default upper for chi2 and F, two for t and z.", choices=("upper", "lower", "two")),
]


def _family(name: object) -> Family:
    spellings: dict[str, Family] = {family.casefold(): family for family in DEGREES_NEEDED}
    if str(name).casefold() not in spellings:
        raise InputError(f"Name the distribution first: {', '.join(DEGREES_NEEDED)}.")
    return spellings[str(name).casefold()]


def _degrees(df: object) -> list[Fraction]:
    degrees = [] if df is None else read_numbers(df, "--df")
    if not all(1 <= each <= MOST_DEGREES for each in degrees):
        raise InputError(f"--df must be from 1 to {MOST_DEGREES:,}.")
    return degrees


def _distribution(name: object, df: object, tail: str | None) -> tuple[Family, list[Fraction], Tail]:
    family, degrees = _family(name), _degrees(df)
    if len(degrees) != DEGREES_NEEDED[family]:
        needs = (
            "has no degrees of freedom: leave out --df",
            "needs --df, such as --df 4",
            'needs --df "3 20"',
        )
        raise InputError(f"{family} {needs[DEGREES_NEEDED[family]]}.")
    return family, degrees, cast(Tail, tail or ("two" if family in SYMMETRIC else "upper"))


@command
def pvalue(
    distribution: Distribution = "",
    statistic: Annotated[
        object, Option("Statistic", "Its observed value.", "STATISTIC", kind="argument")
    ] = None,
    *,
    df: Degrees = None,
    tail: Side = None,
    **_: Unpack[Presentation],
) -> Answer:
    """The p-value of a statistic, to any number of digits.

    Example: symreg pvalue chi2 26.94 --df 4
    """
    family, degrees, side = _distribution(distribution, df, tail)
    if statistic is None:
        raise InputError(f"Give the value of the statistic after {family}.")
    value = read_number(statistic, "The statistic")
    if value < 0 and family not in SYMMETRIC:
        raise InputError(f"{family} is never negative, but the statistic given is {statistic}.")
    if abs(value) ** (2 if family == "z" else 1) > LARGEST_STATISTIC and family in ("z", "chi2"):
        raise InputError(
            f"{statistic} is too large: the limit for chi2, and for z², is {LARGEST_STATISTIC:.0e}."
        )
    return look_up(family, degrees, side, statistic=value)


@command
def critical(
    distribution: Distribution = "",
    *,
    df: Degrees = None,
    alpha: Alpha = "0.05",
    tail: Side = None,
    **_: Unpack[Presentation],
) -> Answer:
    """A critical value, to any number of digits.

    Example: symreg critical F --df "3 20" --alpha 0.01
    """
    return look_up(*_distribution(distribution, df, tail), alpha=read_probability(alpha, "--alpha"))


@command
def table(
    distribution: Distribution = "",
    *,
    df: Annotated[
        object, Option("Rows", "The degrees of freedom to list (for F, the denominator's).", "LIST")
    ] = None,
    alpha: Annotated[
        object, Option("Areas", "The upper-tail areas to list (for F, a table each).", "LIST")
    ] = None,
    **_: Unpack[Rounding],
) -> Answer:
    """A table of critical values.

    Example: symreg table t
    """
    family, degrees = _family(distribution), _degrees(df)
    if degrees and not DEGREES_NEEDED[family]:
        raise InputError(f"{family} has no degrees of freedom: leave out --df.")
    areas = [] if alpha is None else [read_probability(a, "--alpha") for a in read_numbers(alpha, "--alpha")]
    if max(len(degrees), len(areas) * 10) > MOST_TABLE_ROWS:
        raise InputError(f"A table has at most {MOST_TABLE_ROWS} rows and {MOST_TABLE_ROWS // 10} areas.")
    return critical_table(family, degrees, areas)
