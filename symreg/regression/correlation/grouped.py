"""Correlation from a two-way frequency table, by step deviations."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symreg.core.answers import Answer
from symreg.core.blocks import Table
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Text
from symreg.core.numbers import Number
from symreg.core.numerals import constant
from symreg.core.page import Page
from symreg.core.sheets import Sheet, define
from symreg.core.work import Given, Work
from symreg.reading.classes import Interval, midpoints
from symreg.regression.correlation.pearson import (
    DERIVATIONS,
    Question,
    inference_givens,
    inference_sheet,
    write_coefficient,
    write_inference,
    write_names,
    write_totals,
)
from symreg.regression.formulas import CORRELATION, COUNT, LINE, NONNEGATIVE, OTHER_LINE, SPREADS, SUMS


def _margin(x: str, u: str) -> Sheet:
    """One variable's classes, coded as u = (x − A)/h."""
    return Sheet(
        define(x, x, f"midpoints of {x}"),
        define(f"f_{x}", "f", f"frequencies of {x}"),
        define(f"origin_{x}", f"A_{x}", f"assumed mean of {x}", reported=False),
        define(f"step_{x}", f"h_{x}", f"step of {x}", reported=False),
        define(u, u, f"step deviations of {x}", f"({x} - origin_{x})/step_{x}"),
        define(f"sum_f{u}", f"Σf {u}", f"sum of f{u}", f"sum(f_{x}*{u})"),
        define(f"sum_f{u}2", f"Σf {u}^2", f"sum of f{u}²", f"sum(f_{x}*{u}^2)", NONNEGATIVE),
        define(
            f"S{u}{u}", f"S_{{{u}{u}}}", f"sum of squares of {u}", f"sum_f{u}2 - sum_f{u}^2/n", NONNEGATIVE
        ),
    )


# `f`, `cell_u` and `cell_v` have one row for each cell of the table.
GROUPED = Sheet(
    define("f", "f", "frequencies"),
    define("n", "n", "number of observations", "sum(f)", COUNT),
    _margin("x", "u"),
    _margin("y", "v"),
    define("cell_u", "u", "u of each cell", reported=False),
    define("cell_v", "v", "v of each cell", reported=False),
    define("fuv", None, "product in each cell", "f*cell_u*cell_v"),
    define("sum_fuv", "Σf u v", "sum of fuv", "sum(fuv)"),
    define("Suv", "S_{uv}", "sum of products of u and v", "sum_fuv - sum_fu*sum_fv/n"),
    Sheet(CORRELATION).using({"r": "Suv/sqrt(Suu*Svv)"}),
    SUMS.only("mean_x", "mean_y", "Sxx", "Syy", "Sxy").using({
        "mean_x": "origin_x + step_x*sum_fu/n", "mean_y": "origin_y + step_y*sum_fv/n",
        "Sxx": "step_x^2*Suu", "Syy": "step_y^2*Svv", "Sxy": "step_x*step_y*Suv",
    }),
    SPREADS,
    LINE.only("b1", "b0"),
    OTHER_LINE,
)  # fmt: skip


@dataclass(frozen=True)
class FrequencyTable:
    """The columns are classes of x, and the rows are classes of y."""

    counts: Sequence[Sequence[int]]
    rows: Sequence[Interval]
    columns: Sequence[Interval]


def correlate_table(table: FrequencyTable, question: Question) -> Answer:
    counts = table.counts
    for option, classes, size, what in (
        ("--rows", table.rows, len(counts), "rows"),
        ("--cols", table.columns, len(counts[0]), "columns"),
    ):
        if len(classes) != size:
            raise InputError(f"{option} has {len(classes)} classes, but the table has {size} {what}.")
    if sum(map(sum, counts)) < 2:
        raise InputError("A correlation needs at least 2 observations, and the table holds fewer.")
    given: dict[str, Given] = {"f": Column(Fraction(count) for row in counts for count in row)}
    coded = {}
    for key, values, lines in (
        ("x", midpoints(table.columns, "--cols"), zip(*counts, strict=True)),
        ("y", midpoints(table.rows, "--rows"), counts),
    ):
        origin, step = _coding(values)
        coded[key] = [(value - origin) / step for value in values]
        given |= {key: Column(values), f"f_{key}": Column(Fraction(sum(line)) for line in lines)}
        given |= {f"origin_{key}": origin, f"step_{key}": step}
    given["cell_u"] = Column(u for _ in coded["y"] for u in coded["x"])
    given["cell_v"] = Column(v for v in coded["y"] for _ in coded["x"])
    work = Work(Sheet(GROUPED, inference_sheet(question)), given | inference_givens(question))
    return Answer(
        "Correlation from a frequency table",
        work,
        lambda page: _write(page, table, question),
        "p",
        DERIVATIONS,
    )


def _coding(values: Sequence[Fraction]) -> tuple[Fraction, Fraction]:
    """The middle class's value, and the largest step that makes every deviation from it whole."""
    origin = sorted(values)[(len(values) - 1) // 2]
    scale = math.lcm(*(value.denominator for value in values))
    return origin, Fraction(math.gcd(*(int((value - origin) * scale) for value in values)) or scale, scale)


def _write(page: Page, table: FrequencyTable, question: Question) -> None:
    write_names(page, question)
    for x, u, classes, where in (("x", "u", table.columns, "columns"), ("y", "v", table.rows, "rows")):
        page.section(f"The {where}, ${x}$")
        page.say(
            ("Each class stands at its midpoint. " if not all(each.is_single for each in classes) else "")
            + f"Coding by ${u} = {{code}}$, with {{origin}} and {{step}}, does not change $r$.",
            u,
            code=page.symbol(f"({x} - origin_{x})/step_{x}"),
            origin=page.equals(f"origin_{x}"),
            step=page.equals(f"step_{x}"),
        )
        if open_ended := [each.label for each in classes if each.is_open]:
            page.caution(
                "An open class ({labels}) is taken to be as wide as its neighbour.",
                labels=listed(list(open_ended)),
            )
        columns = [x, u, f"f_{x}", f"f_{x}*{u}", f"f_{x}*{u}^2"]
        page.worksheet(columns, u, labels=("Class", [each.label for each in classes]), untotalled=[x, u])
        write_totals(page, f"sum_f{u}", f"sum_f{u}2")
    page.section("The products")
    page.add(_products(page, table), "fuv")
    write_totals(page, "sum_fuv")
    page.section("The correlation coefficient" if page.wants("r") else "Sums of squares and products")
    page.work_out("n", "Suu", "Svv", "Suv")
    write_coefficient(page, question)
    write_inference(page, question)


def _products(page: Page, table: FrequencyTable) -> Table:
    work, width = page.work, len(table.columns)
    products = list(work.column("fuv"))
    lines = [Column(products[first : first + width]) for first in range(0, len(products), width)]

    def cell(count: int, product: Number) -> Text:
        return text("{f} ({fuv})", f=count, fuv=constant(product)) if count else ("–",)

    rows = [
        ((maths("v = {v}", v=constant(v)),), *map(cell, counts, line), (constant(line.total()),))
        for v, counts, line in zip(work.column("v"), table.counts, lines, strict=True)
    ]
    down = [Column(products[first::width]).total() for first in range(width)]
    return Table(
        ((), *((maths("u = {u}", u=constant(u)),) for u in work.column("u")), text("$Σf u v$")),
        tuple(rows),
        (text("$Σf u v$"), *((constant(total),) for total in (*down, work.number("sum_fuv")))),
        labels=1,
        caption=text("Each cell holds its frequency $f$, with $f u v$ in brackets."),
    )
