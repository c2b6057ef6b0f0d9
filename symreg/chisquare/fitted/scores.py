"""Raw scores, tallied into the user's classes or cut into equally likely ones."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from symreg.chisquare.fitted.continuous import BELOW, CUT, STANDARD_SCORE, span_of
from symreg.chisquare.fitted.families import NORMAL, Fit
from symreg.chisquare.fitted.parameters import parameters_of, write_parameters
from symreg.chisquare.fitted.probabilities import SHARE
from symreg.chisquare.goodness import Model, Sample
from symreg.chisquare.shares import plain
from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError
from symreg.core.expressions import formula
from symreg.core.numbers import Number
from symreg.core.numerals import DEFAULT_DIGITS, Style, constant
from symreg.core.page import Page
from symreg.core.sheets import Sheet
from symreg.core.work import Given, Work
from symreg.reading.classes import Interval, rising_order

DOUBLE_NOISE = 1e-10  # a long column's doubles are nearer than this, relative to the largest
_USUAL_BINS = 10
_SCORES_PER_BIN = 5
_MOST_LABEL_DIGITS = 20


class Ranked:
    """Scores in order. In a long column, doubles settle all but the scores that are next to the limit."""

    def __init__(self, scores: Column) -> None:
        self._scores = scores
        if len(scores) > LONG:
            doubles = scores.floats()
            self._order = doubles.argsort()
            self._doubles = doubles[self._order]

    def below(self, limit: Number, or_equal: bool = False) -> int:
        settled, near = 0, self._scores
        if len(near) > LONG:
            reach = DOUBLE_NOISE * max(abs(self._doubles[0]), abs(self._doubles[-1]))
            settled = int(self._doubles.searchsorted(float(limit) - reach))
            rows = self._order[settled : self._doubles.searchsorted(float(limit) + reach, "right")]
            if not len(rows):
                return settled
            near = near.take(rows)
        holds = operator.le if or_equal else operator.lt
        low, high = near.extremes()
        if holds(low, limit) == holds(high, limit):
            return settled + (len(near) if holds(low, limit) else 0)
        return settled + sum(holds(score, limit) for score in near)


def _frequencies(cumulative: Sequence[int], n: int) -> list[int]:
    return [high - low for low, high in pairwise([0, *cumulative, n])]


def tally(scores: Column, classes: Sequence[Interval]) -> tuple[list[int], list[str]]:
    """The frequency of each class, and a note if a score is on a limit that two classes share.

    Such a score goes in the upper class, unless the classes say otherwise, as ≤10 and (10, 20] do.
    """
    ranked, n, order = Ranked(scores), len(scores), rising_order(classes)
    rising = [classes[index] for index in order]
    first, last = rising[0], rising[-1]
    too_low = first.low is not None and ranked.below(first.low, first.without_low)
    if too_low or (last.high is not None and ranked.below(last.high, not last.without_high) < n):
        side, end = ("below", first) if too_low else ("above", last)
        raise InputError(
            f"--values: a score is {side} the class {end.label}. Add a class, or leave that end open."
        )
    cumulative, notes = [], []
    for lower, upper in pairwise(rising):
        assert lower.high is not None and upper.low is not None
        through = ranked.below(lower.high, not lower.without_high)
        before = ranked.below(upper.low, upper.without_low)
        if before > through:
            raise InputError(
                f"--values: a score is between the classes {lower.label} and {upper.label}. Add a class, or "
                'write classes that meet, as "0-10 10-20" do.'
            )
        down = first.is_at_most and upper.high is not None
        cumulative.append(through if down else before)
        if before < through:
            notes.append(f"A score of {plain(upper.low)} is counted in {(lower if down else upper).label}.")
    counts = dict(zip(order, _frequencies(cumulative, n), strict=True))
    return [counts[index] for index in range(len(classes))], [" ".join(notes)] * bool(notes)


def _edge_labels(cuts: Column, ranked: Ranked, cumulative: Sequence[int]) -> list[str]:
    """Rounded no further than leaves each cut distinct and each score on its own side."""
    for extra in range(_MOST_LABEL_DIGITS - DEFAULT_DIGITS):
        numerals = [Style().numeral(cut, extra) for cut in cuts]
        values = [numeral.value for numeral in numerals]
        if len(set(values)) == len(values) and list(map(ranked.below, values)) == cumulative:
            break
    return [f"{numeral.decimal:f}".replace("-", "−") for numeral in numerals]


def fit_equally_likely(fit: Fit, scores: Column, bins: int | None, name: str) -> Model:
    parameters = parameters_of(fit, "score", scores)
    low, high = scores.extremes()
    least, most = fit.given.get("lowest", fit.family.least), fit.given.get("highest")
    if (least is not None and low < least) or (most is not None and high > most):
        raise InputError(
            f"--values: a score is outside the values that {fit.family.name} distribution can take."
        )
    k = bins or max(len(parameters.estimated) + 2, min(_USUAL_BINS, len(scores) // _SCORES_PER_BIN))
    standard = [replace(STANDARD_SCORE, formula=formula("z_point(1 - below)"))] * (fit.family is NORMAL)
    sheet = Sheet(BELOW, *standard, replace(CUT, formula=fit.family.quantile), SHARE)
    given: dict[str, Given] = {
        "below": Column(Fraction(index, k) for index in range(1, k)),
        "share": Column([Fraction(1, k)] * k),
    }
    work = Work(Sheet(parameters.work.sheet, sheet), {**parameters.work.given, **given})
    cuts, ranked = work.column("cut"), Ranked(scores)
    if len(set(cuts)) < len(cuts) or (low == high and parameters.estimated == ["lowest", "highest"]):
        raise InputError("--values: the scores are all the same, so they cannot be cut into classes.")
    cumulative = [ranked.below(cut) for cut in cuts]
    span = span_of([None, *_edge_labels(cuts, ranked, cumulative), None])
    sample = Sample(_frequencies(cumulative, len(scores)), [span(index, index) for index in range(k)], name)

    def write(page: Page) -> None:
        write_parameters(page, parameters, sample)
        page.section("Equally likely classes")
        page.say(
            "The scores are cut into {k} classes{why}, each with probability {share}. A score on a boundary "
            "goes in the upper class.",
            "cut share",
            k=k,
            why=" (--bins chooses another number)" * (bins is None),
            share=constant(Fraction(1, k)),
        )
        if page.wants("cut share"):
            if standard:
                page.say(
                    "Each $z$ is the standard normal value with the wanted probability below it.", "cut share"
                )
            page.add(page.line("cut", "x", row=0), "cut share")
        columns = ["below", *(quantity.key for quantity in standard), "cut"]
        page.worksheet(columns, "cut share", labels=("Boundary", range(1, k)), untotalled=columns)

    model = parameters.model(sample, sheet, given)
    known = {key: work[key] for key in sheet if key not in given}
    return replace(model, write=write, known={**model.known, **known})
