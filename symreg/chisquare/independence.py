"""Independence, or homogeneity, in a contingency table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from symreg.chisquare.conditions import Plan, Request, plan_for, write_conditions
from symreg.chisquare.exact.many_counts import fisher_test
from symreg.chisquare.formulas import ASSOCIATION, INDEPENDENCE, SHORTCUT_ROUTES, TWO_BY_TWO
from symreg.chisquare.goodness import counted
from symreg.chisquare.pooling import joined, members
from symreg.chisquare.testing import (
    MOST_LISTED,
    Cells,
    asked,
    write_conclusion,
    write_hypotheses,
    write_pearson_worksheet,
    write_statistic,
    write_tests,
)
from symreg.core.answers import Answer
from symreg.core.blocks import Table
from symreg.core.errors import InputError
from symreg.core.markup import listed, maths, text
from symreg.core.maths import Math, Text
from symreg.core.numerals import whole
from symreg.core.page import Page
from symreg.core.plots import HeatPlot
from symreg.core.sheets import Sheet
from symreg.core.significance import rejects
from symreg.core.work import Given, Work
from symreg.core.worksheets import column_numerals, shown_rows
from symreg.reading.tables import CountTable

MOST_CELLS = 10_000
_MOST_WORKED = 6  # in a larger table, one expected frequency shows the way


@dataclass(frozen=True)
class Side:
    """The rows, or the columns."""

    noun: str
    labels: Sequence[str]
    name: str  # of the variable
    named: bool  # whether the labels are the user's, or only positions

    def place(self, index: int) -> str:
        return self.labels[index] if self.named else f"{self.noun} {self.labels[index]}"

    @property
    def listable(self) -> bool:
        return self.named and len(self.labels) <= MOST_LISTED

    @property
    def variable(self) -> str:
        """As the hypotheses name it."""
        return self.name or f"the {self.noun} variable" + f" ({', '.join(self.labels)})" * self.listable


Counts = Sequence[Sequence[int]]


def sides_of(table: CountTable) -> tuple[Side, Side]:
    def side(noun: str, labels: Sequence[str] | None, name: str, length: int) -> Side:
        return Side(noun, labels or [str(index + 1) for index in range(length)], name, bool(labels))

    return (
        side("row", table.rows, table.row_name, len(table.counts)),
        side("column", table.columns, table.column_name, len(table.counts[0])),
    )


def _tidied(
    counts: Counts, side: Side, merges: Sequence[int] | None, notes: list[str]
) -> tuple[Counts, Side]:
    """Rows merged as asked and empty ones dropped, then turned, so that two calls do both sides."""
    if merges:
        runs = members(merges)
        notes += [
            f"{side.noun.capitalize()}s {' and '.join(side.labels[index] for index in run)} are merged."
            for run in runs
            if len(run) > 1
        ]
        counts = [
            [sum(cells) for cells in zip(*(counts[index] for index in run), strict=True)] for run in runs
        ]
        side = replace(side, labels=joined(side.labels, merges))
    kept = [index for index, line in enumerate(counts) if any(line)]
    notes += [
        f"{side.noun.capitalize()} {label} is dropped: it is empty, so its expected frequencies would be 0."
        for label, line in zip(side.labels, counts, strict=True)
        if not any(line)
    ]
    if len(kept) < 2:
        raise InputError(
            f"The test needs at least 2 {side.noun}s that are not empty, and the table has {len(kept)}. "
            "For a single list of counts, use gof."
        )
    turned = list(zip(*(counts[index] for index in kept), strict=True))
    return turned, replace(side, labels=[side.labels[index] for index in kept])


def compare_in_table(
    table: CountTable,
    request: Request,
    homogeneity: bool = False,
    merges: tuple[Sequence[int] | None, Sequence[int] | None] = (None, None),
) -> Answer:
    """With `homogeneity`, each row is a separate sample. `merges` groups the rows, and the columns."""
    notes = list(table.notes)
    rows, columns = sides_of(table)
    counts, rows = _tidied(table.counts, rows, merges[0], notes)
    counts, columns = _tidied(counts, columns, merges[1], notes)
    height, width = len(counts), len(counts[0])
    if height * width > MOST_CELLS:
        raise InputError(
            f"The table is {height}×{width}, past the limit of {MOST_CELLS:,} cells. Merge categories."
        )
    observed = [count for line in counts for count in line]
    given: dict[str, Given] = {
        "observed": counted(observed),
        "row_total": counted([total for total in map(sum, counts) for _ in range(width)]),
        "column_total": counted([sum(line) for line in zip(*counts, strict=True)] * height),
        "rows": height,
        "columns": width,
    }
    extra, topics = ASSOCIATION, ["expected", "pearson", "df"]
    if height == width == 2:
        given |= zip("abcd", observed, strict=True)
        extra = Sheet(ASSOCIATION, TWO_BY_TWO, SHORTCUT_ROUTES)
        topics += ["shortcut", *["two-proportions"] * homogeneity]
    plan = plan_for(Work(INDEPENDENCE, given), fisher_test(counts, request.tail), request, extra)
    return Answer(
        f"Chi-square test of {'homogeneity' if homogeneity else 'independence'}",
        plan.work,
        lambda page: _write(page, plan, counts, rows, columns, homogeneity),
        plan.based_on,
        (*topics, *plan.topics, *["hypergeometric"] * (plan.test == "exact")),
        tuple(notes),
    )


def _hypotheses(plan: Plan, rows: Side, columns: Side, homogeneity: bool) -> tuple[Text, Text, Text]:
    """H₀, H₁, and H₁ as the conclusion words it."""
    both = f"{rows.variable} and {columns.variable}"
    if not any(side.name or side.listable for side in (rows, columns)):
        both = "the row and column variables"
    null, alternative = text("{both} are independent", both=both), text("{both} are associated", both=both)
    finding = alternative
    if homogeneity:
        where = text("in every {group}", group=f"{rows.name} group" if rows.name else "row's population")
        groups = text("the {groups}", groups=f"{rows.name} groups" if rows.name else "rows' populations")
        if rows.listable:
            groups = listed(list(rows.labels))
            where = ("for ", *groups)
        finding = text(
            "the distribution of {of} differs between {groups}", of=columns.variable, groups=groups
        )
        null, alternative = (
            text("the distribution of {of} {be} the same {where}", of=columns.variable, be=be, where=where)
            for be in ("is", "is not")
        )
    if plan.request.tail != "two":
        alternative = finding = text(
            "{first} is {more} likely in {top} than in {bottom}",
            first=columns.place(0),
            more="less" if plan.request.tail == "lower" else "more",
            top=rows.place(0),
            bottom=rows.place(1),
        )
    return null, alternative, finding


def _grid(page: Page, key: str, rows: Side, columns: Side, counts: Counts | None = None) -> Table:
    """A column of cells laid out as the table, with the margins of `counts` if given."""
    width = len(columns.labels)
    down, across = shown_rows(len(rows.labels)), shown_rows(width)
    cells = page.work.column(key)
    shown = [cells[i * width + j] for i in down if i is not None for j in across if j is not None]
    figures = iter(column_numerals(shown, page.style))
    lines: list[list[Text]] = [
        [("⋮",) if i is None else ("…",) if j is None else (next(figures).math,) for j in across]
        for i in down
    ]
    header: list[Text] = [
        ("…",) if j is None else (columns.place(j).capitalize() if not columns.named else columns.labels[j],)
        for j in across
    ]
    totals: tuple[Text, ...] | None = None
    if counts:
        header.append(("Total",))
        for i, line in zip(down, lines, strict=True):
            line.append(("⋮",) if i is None else (whole(sum(counts[i])),))
        sums: list[Text] = [
            ("…",) if j is None else (whole(sum(line[j] for line in counts)),) for j in across
        ]
        totals = (("Total",), *sums, (page.number("n"),))
    names: list[Text] = [
        ("⋮",) if i is None else (rows.labels[i] if rows.named else rows.place(i).capitalize(),) for i in down
    ]
    corner = " by ".join(filter(None, (rows.name, columns.name))) if rows.name else ""
    body = tuple((name, *line) for name, line in zip(names, lines, strict=True))
    return Table(((corner,) if corner else (), *header), body, totals, labels=1)


def _direction(counts: Counts, rows: Side, columns: Side) -> Text:
    """Which way a 2×2 table leans."""
    (a, b), (c, d) = counts
    return text(
        "In the sample, {first} is {more} common in {top} ({a} of {ab}) than in {bottom} ({c} of {cd}).",
        first=columns.place(0), more="more" if a * d > b * c else "less",
        top=rows.place(0), a=a, ab=a + b, bottom=rows.place(1), c=c, cd=c + d,
    )  # fmt: skip


def _at(letter: str, rows: Side, columns: Side, i: int, j: int) -> Math:
    """E₁₂. Unnamed rows and columns keep the numbers that they had before any was dropped or merged."""
    places = [
        str(index + 1) if side.named else side.labels[index] for side, index in ((rows, i), (columns, j))
    ]
    if all(len(place) == 1 for place in places):
        return maths(f"{letter}_{{{''.join(places)}}}")
    return maths(letter + "({cell})", cell=", ".join(places))


def _write(page: Page, plan: Plan, counts: Counts, rows: Side, columns: Side, homogeneity: bool) -> None:
    positions = [(i, j) for i in range(len(rows.labels)) for j in range(len(columns.labels))]
    cells = Cells(
        "Cell",
        [f"{rows.labels[i]}, {columns.labels[j]}" for i, j in positions],
        [f"{rows.place(i)} with {columns.place(j)}" for i, j in positions],
        _direction(counts, rows, columns) if len(positions) == 4 else (),
    )
    null, alternative, finding = _hypotheses(plan, rows, columns, homogeneity)
    write_hypotheses(page, null, alternative)
    page.section("Observed frequencies")
    page.add(
        _grid(page, "observed", rows, columns, counts),
        " ".join(["observed row_total column_total a b c d", *plan.exact.sheet]),
    )
    page.section("Expected frequencies")
    if page.wants("expected"):
        for row, (i, j) in enumerate(positions if len(positions) <= _MOST_WORKED else positions[:1]):
            left = _at("E", rows, columns, i, j)
            page.add(page.line("expected", left, row=row, show_formula=not row), "expected")
        alone = "expected" in (page.find or ()) and not page.wants("term")
        if len(positions) > _MOST_WORKED or alone:
            page.add(_grid(page, "expected", rows, columns, counts), "expected")
    write_conditions(page, plan, "--merge-rows or --merge-cols")
    page.section("Test statistic")
    write_pearson_worksheet(page, cells, ["observed", "expected"])
    write_statistic(page)
    page.section("Degrees of freedom")
    page.work_out("df")
    write_tests(page, plan, cells)
    write_conclusion(page, plan, cells, finding)
    _write_association(page, plan, rows, columns)


def _write_association(page: Page, plan: Plan, rows: Side, columns: Side) -> None:
    work, square = plan.work, "odds_ratio" in plan.work
    found = page.find is None and work.defined(plan.based_on) and rejects(work, plan.based_on)
    if (found and not square) or asked(page, "adjusted_residual"):
        page.section("Where the table departs from $H_0$")
        page.add(page.line("adjusted_residual", _at("z", rows, columns, 0, 0), row=0), "adjusted_residual")
        page.add(_grid(page, "adjusted_residual", rows, columns), "adjusted_residual")
        page.say(
            "If $H_0$ is true, these adjusted residuals are roughly standard normal, so one beyond ±2 stands out.",
            "adjusted_residual",
        )
    page.section("Strength of association")
    if square or asked(page, "phi"):
        page.work_out("phi", note="phi coefficient")
    if not square or asked(page, "cramers_v"):
        page.work_out("cramers_v", note="Cramér's V")
    for key in ("contingency", "yules_q", "odds_ratio"):
        if key in work:
            page.work_out(key, note=(work.sheet[key].meaning,))

    def plot() -> HeatPlot:
        width, residuals = len(columns.labels), tuple(map(float, work.column("adjusted_residual")))
        lines = tuple(residuals[start : start + width] for start in range(0, len(residuals), width))
        return HeatPlot(tuple(rows.labels), tuple(columns.labels), lines, rows.name, columns.name)

    page.figure(plot, "The adjusted residual of each cell.", "adjusted_residual")
