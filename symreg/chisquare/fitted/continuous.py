"""Fitting a normal, exponential or uniform distribution to classes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from symreg.chisquare.fitted.discrete import whole_ranges
from symreg.chisquare.fitted.families import NORMAL, Fit
from symreg.chisquare.fitted.parameters import Parameters, parameters_of, write_parameters
from symreg.chisquare.fitted.probabilities import (
    MOST_LINES,
    SHARE,
    line_of,
    with_precise_shares,
    write_law,
    write_widening,
)
from symreg.chisquare.goodness import Model, Sample
from symreg.chisquare.shares import plain
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.markup import maths
from symreg.core.maths import Math
from symreg.core.numerals import constant
from symreg.core.page import Page
from symreg.core.sheets import Domain, Sheet, define
from symreg.core.work import Work
from symreg.reading.classes import Interval, boundaries, midpoints

CUT = define("cut", "x", "boundaries between the classes")
BELOW = define("below", "P(X < x)", "probability below each boundary", domain=Domain.UNIT)
STANDARD_SCORE = define("z", "z", "standard score of each boundary", "(cut - mu)/sigma")

_HALFWAY = "A boundary lies halfway between the end of one class and the start of the next."
_WIDTHS = Sheet(
    define("width", '"width"', "width of each class", domain=Domain.POSITIVE),
    Sheet(SHARE).using({"share": "width/sum(width)"}),
)


def span_of(edges: Sequence[str | None]) -> Callable[[int, int], str]:
    """Names a run of classes. An open end is None."""

    def span(first: int, last: int) -> str:
        low, high = edges[first], edges[last + 1]
        if low is None or high is None:
            return f"under {high}" if low is None else f"{low} or more"
        return f"{low} to {high}" if "−" in low else f"{low}–{high}"

    return span


def _span_as_typed(classes: Sequence[Interval]) -> Callable[[int, int], str]:
    """Names a run of classes such as 60-62 and 63-65, or (0, 10] and (10, 20], by their own limits."""

    def span(first: int, last: int) -> str:
        low, high = plain(classes[first].low or Fraction(0)), plain(classes[last].high or Fraction(0))
        if not first:
            return f"under {high}" if classes[last].without_high else f"{high} or less"
        if last == len(classes) - 1:
            shared = classes[first].low == classes[first - 1].high and classes[0].is_at_most
            return f"over {low}" if classes[first].without_low or shared else f"{low} or more"
        if classes[first].without_low and not classes[last].without_high:
            return f"({low}, {high}]"
        return span_of([low, high])(0, 0)

    return span


def _gapped(classes: Sequence[Interval], cuts: Sequence[Fraction]) -> bool:
    return any(
        cut not in (each.high, after.low) for cut, (each, after) in zip(cuts, pairwise(classes), strict=True)
    )


def fit_continuous(fit: Fit, sample: Sample, classes: Sequence[Interval], scores: Column | None) -> Model:
    least, cuts = fit.family.least, boundaries(classes)[1:-1]
    first, last = classes[0], classes[-1]
    if least is not None and (cuts[0] <= least or (first.low or 0) < least):
        raise InputError(
            f"Class {first.label} is outside {fit.family.name} distribution's values, {least} upwards."
        )
    gapped = _gapped(classes, cuts)
    # Single values are midpoints: the class 10, beside 20, reaches 15.
    by_limits = (
        not all(each.is_single for each in classes) if gapped else first.is_at_most or classes[1].without_low
    )
    span = _span_as_typed(classes) if by_limits else span_of([None, *map(plain, cuts), None])
    labels = list(sample.labels)
    for index, closed in ((0, first.low not in (None, least)), (len(labels) - 1, last.high is not None)):
        if closed:
            labels[index] = span(index, index)
    if scores is None:
        bounded = replace(first, low=Fraction(least)) if first.low is None and least is not None else first
        middles = midpoints([bounded, *classes[1:]])
        parameters = parameters_of(fit, "midpoint", Column(middles), sample.observed)
        remark = "Each class is counted at its midpoint." + "".join(
            f" The open class {each.label} is taken to be as wide as its neighbour, so its midpoint is {plain(middle)}."
            for each, middle in zip([bounded, *classes[1:]], middles, strict=True)
            if each.is_open
        )
    else:
        parameters, remark = parameters_of(fit, "score", scores), ""
    sheet = Sheet(
        CUT, *[STANDARD_SCORE] * (fit.family is NORMAL), replace(BELOW, formula=fit.family.below), SHARE
    )

    def write(page: Page) -> None:
        write_parameters(page, parameters, sample, remark)
        page.section("Class probabilities")
        write_widening(page, sample.labels, labels)
        if gapped:
            page.say(_HALFWAY, "share")
        if page.wants("below"):
            _write_probabilities(page, cuts)

    model = parameters.model(
        replace(sample, labels=labels), sheet.using({"share": "between(below)"}), {"cut": Column(cuts)}
    )
    return with_precise_shares(replace(model, write=write, span=span))


def _write_probabilities(page: Page, cuts: Sequence[Fraction]) -> None:
    below, shares = page.work.column("below"), page.work.column("share")
    edges: list[Math] = [constant(cut) for cut in cuts]
    standard = ["z"] * ("z" in page.work)
    if standard:
        page.add(page.line("z", "z", row=0), "below")
    else:
        write_law(page, "below")
    page.add(page.line("below", maths("P(X < {x})", x=edges[0]), row=0, show_formula=bool(standard)), "below")
    columns = ["cut", *standard, "below"]
    page.worksheet(columns, "below", labels=("Boundary", range(1, len(cuts) + 1)), untotalled=columns)
    inner = range(1, len(cuts))
    for row in inner if len(inner) <= MOST_LINES else inner[:1]:
        event = maths("P({low} ≤ X < {high})", low=edges[row - 1], high=edges[row])
        page.add(
            line_of(page, event, "high - low", shares[row], high=below[row], low=below[row - 1]), "share"
        )
    if len(inner) > MOST_LINES:
        page.say("The other classes are worked in the same way.", "share")
    last = line_of(
        page, maths("P(X ≥ {x})", x=edges[-1]), "1 - rest", shares[len(cuts)], rest=below[len(cuts) - 1]
    )
    page.add(replace(last, note=("by subtraction",)), "share")


def _counts_values(fit: Fit, classes: Sequence[Interval]) -> bool:
    """Whether the classes hold whole numbers, as 1-3 and 4-6 do, or lengths, as 0-3 and 3-6 do."""
    if fit.discrete is not None:
        return fit.discrete
    try:
        whole_ranges(classes)
    except InputError:
        return False
    return not all(each.without_low or each.without_high or each.is_open for each in classes)


def fit_uniform(fit: Fit, sample: Sample, classes: Sequence[Interval]) -> Model:
    """An end that is not given is where the classes end, and costs no degree of freedom."""
    discrete = _counts_values(fit, classes)
    half = Fraction(discrete, 2)
    if discrete:
        ranges = whole_ranges(classes)
        edges = [(low or 0) - half for low, _ in ranges] + [(ranges[-1][1] or 0) + half]
    else:
        edges = boundaries(classes)
    ends, moved = {}, []
    for key, index, limit, outwards in (
        ("lowest", 0, classes[0].low, -1),
        ("highest", -1, classes[-1].high, 1),
    ):
        if key in fit.given:
            edge = fit.given[key] + outwards * half
            if discrete and classes[index].is_single and (edge - edges[index]) * outwards > 0:
                raise InputError(
                    f"--classes: no class holds {plain(fit.given[key])}. "
                    "Put it in, with a frequency of 0 if it is empty."
                )
            moved += [index % len(classes)] * (limit not in (None, fit.given[key]) and edge != edges[index])
            edges[index] = edge
        elif limit is None:
            raise InputError(
                f'Class {classes[index].label} is open, so give both ends: --fit "uniform(a=0, b=12)".'
            )
        ends[key] = edges[index] - outwards * half
    widths = [high - low for low, high in pairwise(edges)]
    for each, width in zip(classes, widths, strict=True):
        if width <= 0 or (discrete and width.denominator != 1):
            raise InputError(
                f"Class {each.label} does not fit between a = {plain(ends['lowest'])} and b = {plain(ends['highest'])}."
            )

    faces = discrete and set(widths) == {1}  # as on a die: they have no tails, so are not pooled unasked

    def span(first: int, last: int) -> str:
        return span_of([plain(edges[first] + half), plain(edges[last + 1] - half)])(0, 0)

    labels = [span(index, index) if index in moved else label for index, label in enumerate(sample.labels)]

    def write(page: Page) -> None:
        page.section("Class probabilities")
        write_widening(page, sample.labels, labels, "So that the classes run from $a$ to $b$, change")
        if not discrete and _gapped(classes, edges[1:-1]):
            page.say(_HALFWAY, "share")
        if len(set(widths)) == 1:
            alike = "values" if faces else "classes are equally wide, so they"
            page.say(
                "The {k} {alike} are equally likely, each with $P = {share}$.",
                "share",
                k=len(widths),
                alike=alike,
                share=constant(Fraction(1, len(widths))),
            )
            return
        meaning = "the number of values in it" if discrete else "the distance between its boundaries"
        page.say("A class's width is {meaning}, and {rule}.", "share", meaning=meaning,
                 rule=maths("P = {rule}", rule=page.symbol("width/sum(width)")))  # fmt: skip
        page.worksheet(["width", "share"], "share", labels=(sample.name or "Class", labels))

    stated = Sheet(*(replace(quantity, formula=None) for quantity in fit.family.parameters.values()))
    parameters = Parameters(replace(fit, given=ends), Work(stated, ends), ())
    kind = f"a {'discrete' if discrete else 'continuous'} uniform"
    model = parameters.model(replace(sample, labels=labels), _WIDTHS, {"width": Column(widths)}, kind)
    return replace(model, write=write, span=None if faces else span)
