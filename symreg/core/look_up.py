"""Looking up a distribution: one tail area, one critical value, or a printed table of them."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.core.answers import Answer
from symreg.core.blocks import Table
from symreg.core.distributions import Family, upper_point
from symreg.core.maths import Text
from symreg.core.numerals import Style, constant
from symreg.core.page import Page
from symreg.core.precision import bits_for, current_bits, working_bits
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.significance import Significance, Tail, write_density
from symreg.core.work import Given, Work

_NAMES: dict[Family, str] = {"chi2": "chi-square", "t": "t", "F": "F", "z": "standard normal"}
_SIDES: dict[Tail, str] = {"upper": "Upper tail", "lower": "Lower tail", "two": "Two tails"}

_USUAL_DF = (*range(1, 31), 40, 50, 60, 100, 120)
_NUMERATOR_DF = (*range(1, 9), 12)
_ONE_SIDED = "0.1 0.05 0.025 0.01 0.005 0.001"
_USUAL_AREAS = {"chi2": "0.99 0.975 0.95 " + _ONE_SIDED, "t": _ONE_SIDED, "z": _ONE_SIDED, "F": "0.05"}


def look_up(
    family: Family,
    degrees: Sequence[Fraction],
    tail: Tail,
    statistic: Fraction | None = None,
    alpha: Fraction | None = None,
) -> Answer:
    """The p-value of `statistic`, or else the critical value at `alpha`."""
    symbols = {"df1": "df_1", "df2": "df_2"} if family == "F" else dict.fromkeys(["df"][: len(degrees)], "df")
    test = Significance(family, family, tuple(symbols), tail)
    sheet = Sheet(
        define(family, "χ^2" if family == "chi2" else family, "statistic"),
        *(
            define(key, symbol, "degrees of freedom", domain=Domain.POSITIVE)
            for key, symbol in symbols.items()
        ),
        test.sheet(),
    )
    given: dict[str, Given] = dict(zip(symbols, degrees, strict=True))
    given |= {key: value for key, value in ((family, statistic), ("alpha", alpha)) if value is not None}
    wanted = [test.p] if statistic is not None else [*filter(None, [test.low]), test.critical]

    def write(page: Page) -> None:
        page.section(_SIDES[tail])
        page.work_out(*wanted)
        write_density(page, test, alone=True)

    needed = sheet.leading_to([family, *wanted])
    work = Work(sheet.only(*(key for key in sheet if key in needed)), given)
    return Answer(
        f"{'Critical value' if statistic is None else 'Tail area'} of the {_NAMES[family]} distribution",
        work,
        write,
    )


def critical_table(family: Family, degrees: Sequence[Fraction], areas: Sequence[Fraction]) -> Answer:
    """Empty `degrees` or `areas` stand for those that books print."""
    listed = degrees or [Fraction(df) for df in _USUAL_DF]
    tails = areas or [Fraction(area) for area in _USUAL_AREAS[family].split()]

    def write(page: Page) -> None:
        style = page.style
        if style == Style():
            style = replace(style, places=2 if family == "F" else 3)

        def cell(area: Fraction, *df: Fraction) -> Text:
            # Three places need few bits, and a table has hundreds of cells.
            with working_bits(36 if page.style == Style() else max(current_bits(), bits_for(0))):
                return (style.numeral(upper_point(family, area, *df)).math,)

        def add(corner: str, heads: Sequence[Fraction], rows: Sequence[tuple[Text, ...]]) -> None:
            page.add(Table(((corner,), *((constant(head),) for head in heads)), tuple(rows), labels=1))

        if family == "F":
            tops = [Fraction(df) for df in _NUMERATOR_DF]
            for area in tails:
                page.section("Area {area} to the right", area=constant(area))
                page.say("The numerator's df runs across, and the denominator's down.")
                add("df", tops, [((constant(df),), *(cell(area, top, df) for top in tops)) for df in listed])
            return
        page.say(
            "Each column is headed by the area to the right. For a two-tailed test, look under $frac(α)(2)$."
        )
        if family == "z":
            add("Area", tails, [(("z",), *(cell(area) for area in tails))])
        else:
            add("df", tails, [((constant(df),), *(cell(area, df) for area in tails)) for df in listed])

    return Answer(f"Critical values of the {_NAMES[family]} distribution", Work(Sheet(), {}), write)
