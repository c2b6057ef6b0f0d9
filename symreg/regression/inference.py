"""The working that every regression shares: tests, intervals, the ANOVA table and prediction."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import reduce

from symreg.core.blocks import Equation, Table
from symreg.core.columns import Column
from symreg.core.equations import compared
from symreg.core.expressions import Expression, added, formula
from symreg.core.layout import minus, plus, times
from symreg.core.markup import maths, text
from symreg.core.maths import Accent, Atom, Math, Ratio, Script, Text, negated
from symreg.core.matrices import Rows, Vector, applied, dot
from symreg.core.numbers import Number, approximate
from symreg.core.numerals import Numeral, Style, constant, percent, to_digits, whole
from symreg.core.page import Page
from symreg.core.plots import MOST_SKETCHED, Band, ResidualPlot
from symreg.core.significance import RELATION_OF_TAIL, Tail, write_decision, write_look_up
from symreg.core.work import Work
from symreg.regression.formulas import F_TEST, multiplier, prediction_intervals, t_test

LONGEST_SUM = 15  # digits
_MOST_EXTRA_DIGITS = 30
_MOST_SPELLED = 5
_SLIP_IN_SIZE, _SLIP_IN_SPREAD = Fraction(1, 1000), Fraction(1, 50)  # shares of those of y
ASSUMPTIONS = "The errors are assumed to be independent and normal, with mean 0 and constant variance."


def combination(
    terms: Sequence[tuple[Number, Math | None]], style: Style, extra: int = 0
) -> tuple[Math, bool]:
    """60 + 5x − 2x², and whether it is exact. A term of None is the constant."""
    total: Math | None = None
    exact = True
    for coefficient, term in terms:
        numeral = style.numeral(abs(coefficient), extra)
        exact &= numeral.exact
        if not coefficient:
            continue
        part = numeral.math if term is None else term if abs(coefficient) == 1 else _multiple(numeral, term)
        if total is None:
            total = negated(part) if coefficient < 0 else part
        else:
            total = minus(total, part) if coefficient < 0 else plus(total, part)
    return total or maths("0"), exact


def _multiple(numeral: Numeral, term: Math) -> Math:
    """3x, and 3/x rather than 3 × (1/x)."""
    if isinstance(term, Ratio) and term.top == whole(1) and isinstance(numeral.math, Atom):
        return replace(term, top=numeral.math)
    return times(numeral.math, term)


def predicted(response: Math) -> Math:
    """ŷ, or words where a hat would not sit well."""
    hatted = isinstance(response, Atom) or (isinstance(response, Script) and response.sup is None)
    return Accent(response, "hat") if hatted else maths('"predicted" ~ {y}', y=response)


def fitted_equation(
    response: Math, terms: Sequence[tuple[Number, Math | None]], style: Style, extra: int = 0
) -> Equation:
    right, exact = combination(terms, style, extra)
    return Equation(predicted(response), (("=" if exact else "≈", right),))


def digits_to_predict(b: Vector, products: Rows, style: Style) -> int:
    """The extra digits without which the printed equation would miss its own fitted values, as a trend in
    calendar years does. `products` is [X y]'[X y].
    """
    square, (first, *_, total), squares = [row[:-1] for row in products[:-1]], products[0], products[-1][-1]
    spread = squares - total * total / first if first else squares
    tolerated = min(squares * _SLIP_IN_SIZE**2, (spread or squares) * _SLIP_IN_SPREAD**2)

    def predicts(extra: int) -> bool:
        slips = [approximate(style.numeral(each, extra).value - each) for each in b]
        return dot(slips, applied(square, slips)) <= tolerated

    return fewest_digits(predicts, style)


def fewest_digits(enough: Callable[[int], bool], style: Style) -> int:
    """The extra digits that a fitted equation needs. Rounding that the user asked for is kept."""
    return next(filter(enough, range(_MOST_EXTRA_DIGITS if style == Style() else 0)), 0)


def in_full(value: Number, style: Style, extra: int = 0) -> Numeral:
    """A sum of data, which is not rounded if it is a decimal of reasonable length."""
    numeral = to_digits(value, LONGEST_SUM)
    return numeral if numeral.exact else style.numeral(value, extra)


def linear_equation(row: Vector, unknowns: Sequence[Math], style: Style) -> Equation:
    """10b₀ + 140b₁ = 1300, from (10, 140, 1300)."""
    exact = all(in_full(value, style).exact for value in row)
    style, extra = (Style(LONGEST_SUM), 0) if exact else (style, 3)
    left, _ = combination(list(zip(row, unknowns, strict=False)), style, extra)
    return Equation(left, (("=" if exact else "≈", style.numeral(row[-1], extra).math),))


def write_normal_equations_as_sums(
    page: Page, rows: Sequence[Sequence[str]], unknowns: Sequence[str]
) -> None:
    """Σy = nb₀ + b₁Σx, and so on. Each row holds the keys of its sums, the right-hand side last."""
    for row in rows:
        pairs = ((total, b) if total == "n" else (b, total) for total, b in zip(row, unknowns, strict=False))
        left = added([formula("a*b", a=a, b=b) for a, b in pairs])
        page.add(Equation(page.symbol(left), (("=", page.symbol(row[-1])),)))


def write_explained(page: Page, subject: str, response: Text, weighted: bool = False) -> None:
    if page.work.defined("r2"):
        share = page.work.number("r2") * 100
        shown, _, _ = compared(share, "<", Fraction(100), page.style)
        about = "" if page.style.numeral(share).exact else "about "
        sentence = (
            "The {subject} explains {about_}{share}% of the " + "weighted " * weighted + "variation in {y}."
        )
        page.say(sentence, "r2", subject=subject, about_=about, share=shown, y=response)


def write_residuals(page: Page, columns: Sequence[str | Expression]) -> None:
    work = page.work
    page.section("Fitted values and residuals")
    page.worksheet(columns, "fitted residual")
    if "fitted" in (page.find or ()) and "y_hat" not in work:
        page.say("These are the fitted values of the rows. To predict at a new point, give --at.", "fitted")
    if work.number("SSE"):
        page.figure(
            lambda: ResidualPlot("fitted value", work.column("fitted"), work.column("residual")),
            "Residuals against fitted values.",
            sketch=work.number("n") <= MOST_SKETCHED,
        )


def has_inference(page: Page) -> bool:
    """Whether there is an error variance to test against; if not, says why. --find gives its own reasons."""
    if page.find or (page.work.defined("s") and page.work.number("s")):
        return True
    if page.work.defined("s"):
        page.say(
            "Every residual is 0, so every standard error is 0. A $t$ or $F$ statistic would divide by 0, "
            "so there are no tests, and each interval is a single point."
        )
    else:
        page.say("So there are no standard errors, tests or intervals.")
    return False


def is_written(page: Page, key: str) -> bool:
    return any(isinstance(b, Equation) and b.key == key for section in page.sections for b in section.blocks)


def write_once(page: Page, key: str, note: str) -> None:
    """A value from a table is looked up the first time that it is needed."""
    if not is_written(page, key):
        page.work_out(key, note=note)


def confidence(page: Page) -> Math:
    return percent(1 - page.work.number("alpha"))


def telling_apart(page: Page, low: Number, high: Number) -> Page:
    """The page with digits enough for a narrow interval, which would otherwise read (1000, 1000)."""
    style, width = page.style, high - low

    def keeps_width(extra: int) -> bool:
        return abs(style.numeral(high, extra).value - style.numeral(low, extra).value - width) * 10 <= width

    finer = page.on(page.work)
    if width and (extra := fewest_digits(keeps_width, style)):
        finer.style = Style(style.numeral(max(abs(low), abs(high)), extra).digits)
    return finer


def write_interval(page: Page, name: str, tail: Tail, of: Text, kind: str = "confidence") -> None:
    low, high = f"{name}_low", f"{name}_high"
    if not page.wants(f"{low} {high}") or not page.work.defined(low, high):
        return
    write_once(page, multiplier(tail), "critical value" if tail == "two" else "an interval is two-sided")
    page = telling_apart(page, page.work.number(low), page.work.number(high))
    page.work_out(low, high)
    page.conclude(
        "The {level} {kind} interval for {of} is $({low}, {high})$.",
        f"{low} {high}",
        level=confidence(page),
        kind=kind,
        of=of,
        low=page.number(low),
        high=page.number(high),
    )


def write_t_test(
    page: Page, key: str, parameter: Math, tail: Tail, finding: Text | None = None, with_error: bool = True
) -> None:
    """One coefficient's hypotheses, t, look-up and decision. `finding` is H₁ in words, for a null value of 0."""
    test, work = t_test(key, tail), page.work
    null = work.number(f"null_{key}") if f"null_{key}" in work else Fraction(0)
    holes = {"beta": parameter, "null": constant(null)}
    alternative = text(f"${{beta}} {RELATION_OF_TAIL[tail]} {{null}}$", **holes)
    if work.defined(test.statistic):
        page.say("$H_0: {beta} = {null}$ against $H_1$: {other}.", test.statistic, other=alternative, **holes)
    if with_error:
        page.work_out(f"se_{key}")
    page.work_out(test.statistic)
    if work.defined(test.statistic, test.p):
        write_once(page, test.critical, "critical value")
        page.work_out(test.p)
        write_decision(page, test, finding if finding and not null else alternative)


def inference_title(page: Page, key: str, tested: bool = True) -> str:
    """What a coefficient's section holds, which under --find may be less than usual."""
    test = tested and page.wants(f"t_{key}")
    if page.wants(f"ci_{key}_low ci_{key}_high"):
        return "Test and interval" if test else "Interval"
    return "Test" if test else "Standard error"


def hypotheses_of_zero(parameters: Sequence[Math]) -> Text:
    """H₀: β₁ = β₂ = 0 against H₁: at least one of them is not 0."""
    shown = [*parameters[:2], maths("…"), parameters[-1]] if len(parameters) > _MOST_SPELLED else parameters
    null = reduce(lambda right, left: maths("{a} = {b}", a=left, b=right), reversed(shown), maths("0"))
    other = text("at least one of them is not 0") if parameters[1:] else text("${b} ≠ 0$", b=parameters[0])
    return text("$H_0: {null}$ against $H_1$: {other}.", null=null, other=other)


def cell(page: Page, key: str) -> Text:
    """A value in a table, or a blank if it has none."""
    return (page.number(key),) if page.work.defined(key) else ()


def anova_table(page: Page) -> Table:
    lines = {
        "Regression": ("SSR", "k", "MSR", "F", "p_F"),
        "Error": ("SSE", "df", "MSE", "", ""),
        "Total": ("SST", "df_total", "", "", ""),
    }
    *rows, totals = (((source,), *(cell(page, key) for key in keys)) for source, keys in lines.items())
    header = map(text, ("Source", "Sum of squares", "df", "Mean square", "$F$", "$p$"))
    return Table(tuple(header), tuple(rows), totals, labels=1)


def write_anova(page: Page, hypotheses: Text, finding: Text) -> None:
    """The F test. `hypotheses` is a sentence, and `finding` is H₁ in words."""
    if page.work.defined("F"):
        page.say(hypotheses, "F")
    page.work_out("MSR", "F")
    page.add(anova_table(page), "F")
    if page.work.defined("F"):
        write_look_up(page, F_TEST)
        write_decision(page, F_TEST, finding)


def write_prediction_intervals(page: Page, tail: Tail, response: Text) -> None:
    if page.work.defined("se_pred") and not page.work.number("se_pred") and not page.find:
        return
    page.work_out("se_mean")
    write_interval(page, "mean", tail, text("the mean of {y}", y=response))
    page.work_out("se_pred")
    write_interval(page, "pred", tail, text("a single new value of {y}", y=response), "prediction")


def write_extrapolation(
    page: Page, name: Text, value: Number, extremes: tuple[Number, Number], about: str = "y_hat"
) -> None:
    low, high = extremes
    if not low <= value <= high:
        page.caution(
            "{name} = {value} is outside the data, which run from {low} to {high}. This is extrapolation: "
            "the pattern may not hold there.",
            about,
            name=name,
            value=constant(value),
            low=constant(low),
            high=constant(high),
        )


def prediction_bands(work: Work, grid: Column, heights: Column, leverages: Column) -> tuple[Band, ...]:
    if not work.defined("s") or not work.number("s"):
        return ()
    given = {"y_hat": heights, "h0": leverages}
    limits = Work(prediction_intervals(), {**given, **{key: work[key] for key in ("s", "df", "alpha")}})
    names = {"pred": "prediction interval", "mean": "confidence interval"}
    return tuple(
        Band(grid, limits.column(f"{key}_low"), limits.column(f"{key}_high"), name)
        for key, name in names.items()
    )


def grid_over(column: Column, points: int) -> Column:
    low, high = column.extremes()
    return Column(low + (high - low) * Fraction(i, points - 1) for i in range(points))
