"""Fitting a distribution of whole numbers: Poisson, binomial or geometric."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from symreg.chisquare.fitted.families import BINOMIAL, GEOMETRIC, GEOMETRIC_FROM_ZERO, Fit
from symreg.chisquare.fitted.parameters import parameters_of, write_parameters
from symreg.chisquare.fitted.probabilities import (
    MOST_LINES,
    SHARE,
    line_of,
    with_precise_shares,
    write_law,
    write_widening,
)
from symreg.chisquare.goodness import MOST_CLASSES, Model, Sample, counted
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.markup import maths
from symreg.core.maths import Math
from symreg.core.page import Page
from symreg.core.sheets import Domain, Sheet, define
from symreg.reading.classes import Interval

Range = tuple[int | None, int | None]  # the least and the greatest whole number in a class


def whole_ranges(classes: Sequence[Interval]) -> list[Range]:
    ranges: list[Range] = []
    for each in classes:
        if any(limit is not None and limit.denominator != 1 for limit in (each.low, each.high)):
            raise InputError(
                f"--classes: this distribution takes whole numbers, and {each.label} is not one."
            )
        low = None if each.low is None else math.floor(each.low) + each.without_low
        high = None if each.high is None else math.floor(each.high) - each.without_high
        if low is not None and high is not None and low > high:
            raise InputError(f"--classes: there is no whole number in {each.label}.")
        ranges.append((low, high))
    for ((_, end), (start, _)), (first, second) in zip(pairwise(ranges), pairwise(classes), strict=True):
        assert end is not None and start is not None
        if start <= end:
            raise InputError(
                f"--classes: {first.label} and {second.label} both hold {end}. Put it in one of them."
            )
        if start > end + 1:
            raise InputError(
                f"--classes: no class holds {end + 1}. Put it in, with a frequency of 0 if it is empty."
            )
    return ranges


def _settled(fit: Fit, ranges: Sequence[Range]) -> tuple[Fit, list[str]]:
    """The fit, with what the classes show: where a geometric count starts, and the number of trials."""
    start, end = ranges[0], ranges[-1][1]
    if fit.family is GEOMETRIC:
        if 0 in start:
            return replace(fit, family=GEOMETRIC_FROM_ZERO), [
                "X counts the failures before the first success."
            ]
        return fit, ["X counts the trials up to and including the first success."]
    if fit.family is BINOMIAL and "trials" not in fit.given:
        if end is None:
            raise InputError('The last class is open, so give the number of trials: --fit "binomial(n=8)".')
        note = f"The number of trials is not given, so it is taken to be {end}, where the last class ends."
        return replace(fit, given={"trials": Fraction(end), **fit.given}), [note]
    return fit, []


def fit_discrete(fit: Fit, sample: Sample, classes: Sequence[Interval], scores: Column | None) -> Model:
    ranges = whole_ranges(classes)
    fit, notes = _settled(fit, ranges)
    least, most = fit.family.least or 0, fit.given.get("trials")
    for each, limits in zip(classes, ranges, strict=True):
        if any(
            limit is not None and (limit < least or (most is not None and limit > most)) for limit in limits
        ):
            reach = f"{least} upwards" if most is None else f"{least} to {most}"
            raise InputError(
                f"Class {each.label} is outside {fit.family.name} distribution's values, {reach}."
            )
    starts = [least, *(low or 0 for low, _ in ranges[1:])]
    if starts[-1] - least >= MOST_CLASSES:
        raise InputError(
            f"The last class must start below {MOST_CLASSES:,}. For such counts, fit a normal distribution."
        )
    ends = [*(start - 1 for start in starts[1:]), None if most is None else int(most)]

    def span(first: int, last: int) -> str:
        low, high = starts[first], ends[last]
        if low == high:
            return str(low)
        return (
            f"{low} or more" if last == len(starts) - 1 else f"{low}–{high}" if first else f"{high} or fewer"
        )

    labels = list(sample.labels)
    for index, limit, reach_to in ((0, ranges[0][0], least), (len(labels) - 1, ranges[-1][1], most)):
        if limit not in (None, reach_to):
            labels[index] = span(index, index)
    middles = [
        Fraction((high or 0 if low is None else low) + (low or 0 if high is None else high), 2)
        for low, high in ranges
    ]
    if scores is None:
        parameters = parameters_of(fit, "midpoint", Column(middles), sample.observed)
    else:
        parameters = parameters_of(fit, "score", scores)
    values = range(least, starts[-1] + 1)
    given = {"value": counted(values)}
    name = "probability of each class, with the last as its first value alone"
    parts = [define("value", "x", "whole numbers up to the start of the last class", reported=False)]
    if len(values) == len(starts):
        parts.append(define("class_probability", "P(X = x)", name, fit.family.point, Domain.UNIT))
    else:
        given["class_of"] = counted([sum(start <= value for start in starts) for value in values])
        parts += [
            define("point", "P(X = x)", "probability of each value", fit.family.point, Domain.UNIT),
            define("class_of", "g", "class that each value is in", reported=False),
            define("class_probability", None, name, "pooled(point, class_of)", Domain.UNIT),
        ]
    sheet = Sheet(*parts, SHARE).using({"share": "by_subtraction(class_probability)"})

    def write(page: Page) -> None:
        write_parameters(page, parameters, sample, _remark(classes, ranges, middles))
        page.section("Class probabilities")
        write_widening(page, sample.labels, labels)
        if page.wants("share"):
            _write_probabilities(page, starts, ends)

    model = parameters.model(replace(sample, labels=labels), sheet, {**given})
    return with_precise_shares(replace(model, write=write, span=span, notes=notes), len(values))


def _remark(classes: Sequence[Interval], ranges: Sequence[Range], middles: Sequence[Fraction]) -> str:
    sentences = [
        f"The open class {each.label} is counted as {middle}, its {'least' if each.high is None else 'greatest'} value."
        for each, middle in zip(classes, middles, strict=True)
        if each.is_open
    ]
    if any(None not in limits and limits[0] != limits[1] for limits in ranges):
        sentences.append("A class of several values is counted at its midpoint.")
    return " ".join(sentences)


def _event(low: int, high: int | None, last: bool) -> Math:
    if low == high:
        return maths("P(X = {x})", x=low)
    if last or high is None:
        return maths("P(X ≥ {x})", x=low)
    return maths("P({low} ≤ X ≤ {high})", low=low, high=high)


def _write_probabilities(page: Page, starts: Sequence[int], ends: Sequence[int | None]) -> None:
    key = "point" if "point" in page.work else "class_probability"
    points, shares = page.work.column(key), page.work.column("share")
    count = len(points) - 1
    write_law(page, key, "$N$ is the number of trials" * ("trials" in page.work))
    for row in range(count if count <= MOST_LINES else 1):
        page.add(page.line(key, maths("P(X = {x})", x=starts[0] + row), row=row, show_formula=False), "share")
    if count > MOST_LINES:
        page.say("The other values are worked in the same way.", "share")
    for index, (low, after) in enumerate(pairwise(starts)):
        if after > low + 1 and count <= MOST_LINES:
            terms = points.take(range(low - starts[0], after - starts[0]))
            page.add(
                line_of(page, _event(low, after - 1, False), "sum(terms)", shares[index], terms=terms),
                "share",
            )
    others = shares.take(range(len(shares) - 1))
    last = line_of(
        page, _event(starts[-1], ends[-1], True), "1 - sum(terms)", shares[len(others)], terms=others
    )
    page.add(replace(last, note=("by subtraction",)), "share")
