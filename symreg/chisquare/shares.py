"""A null hypothesis that states each class's share: equal, or as percentages, proportions, a ratio or counts."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

from symreg.chisquare.goodness import Model, Sample
from symreg.chisquare.testing import MOST_LISTED
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.markup import Hole, listed, text
from symreg.core.maths import Text
from symreg.core.numerals import constant, percent, to_digits
from symreg.core.worksheets import MOST_ROWS
from symreg.reading.lists import read_figures
from symreg.reading.numbers import Figure

Kind: TypeAlias = Literal["counts", "proportions", "percentages", "ratio"]

EQUAL = ("equal", "uniform")
_FLOAT_NOISE = Fraction(1, 10**12)
_MOST_SHARE_MISSED = Fraction(1, 20)


def plain(value: Fraction) -> str:
    """A number for a note or a label."""
    numeral = to_digits(value, 20)
    return (f"{numeral.decimal:f}" if numeral.exact else str(value)).replace("-", "−")


def _named(sample: Sample) -> Text:
    """The classes by name, if they have names and are few enough for a sentence."""
    few = len(sample.labels) <= MOST_LISTED and all(label[:1].isalpha() for label in sample.labels)
    return listed(list(sample.labels)) if few else ()


def equal_shares(sample: Sample) -> Model:
    k = len(sample.observed)
    share, classes = constant(Fraction(1, k)), _named(sample) or "the classes"
    null = text("{classes} are equally likely, each with probability {share}", classes=classes, share=share)
    alternative = text("{classes} are not {all}equally likely", classes=classes, all="all " * (k > 2))
    finding = text("{classes} differ in probability", classes=classes)
    if sample.name:
        finding = text("the distribution of {name} departs from a uniform one", name=sample.name)
        null = text("the distribution of {name} is uniform: {null}", name=sample.name, null=null)
        alternative = text("the distribution of {name} is not uniform", name=sample.name)
    return Model(sample, null, alternative, {"share": Column([Fraction(1, k)] * k)}, finding=finding)


def _rounding(figures: Sequence[Figure]) -> Fraction:
    """How far the total can be out, if all were rounded to the same places or to the same significant digits."""
    rounded = [(figure.value, figure.last_place) for figure in figures if figure.last_place and figure.value]
    digits = [len(str(int(value / place))) for value, place in rounded]
    most = max(digits, default=0)
    by_digits = sum(place / 10 ** (most - own) for (_, place), own in zip(rounded, digits, strict=True))
    by_places = len(rounded) * min((place for _, place in rounded), default=Fraction(0))
    return Fraction(max(by_places, by_digits), 2)


def _meant(figure: Figure) -> Figure:
    """Python's 1/6 arrives as 0.16666666666666666."""
    simple = figure.value.limit_denominator(10**4)
    return figure._replace(value=simple) if abs(simple - figure.value) * 10**15 < simple else figure


def _kind_and_total(figures: Sequence[Figure], n: int) -> tuple[Kind, Fraction]:
    """What the figures are, and what they should total. A total that is exact wins over one that is near."""
    total = sum((figure.value for figure in figures), Fraction(0))
    totals: dict[Kind, int] = {"counts": n, "proportions": 1, "percentages": 100}
    if in_percent := any(figure.percent for figure in figures):
        if not all(figure.percent or not figure.value for figure in figures):
            raise InputError(
                "--expected mixes percentages with other numbers. Put % on all of them or on none."
            )
        totals = {"percentages": 1}
    rounding = _rounding(figures)
    for exactly in (True, False):
        for kind, target in totals.items():
            allowed = rounding if kind == "counts" else min(rounding, target * _MOST_SHARE_MISSED)
            if abs(total - target) <= (0 if exactly else max(allowed, target * _FLOAT_NOISE)):
                return kind, Fraction(target)
    if in_percent:
        raise InputError(f"--expected: the percentages total {plain(total * 100)}%, not 100%.")
    raise InputError(
        f"The expected values total {plain(total)}, but the observed frequencies total {n}. Give counts "
        "with the same total, shares that total 1 or 100, or a ratio with colons, such as 9:3:3:1."
        + " If the last class is open, its expected frequency is what the others leave of the total."
        * (n * (1 - _MOST_SHARE_MISSED) < total < n)
    )


def _null(sample: Sample, kind: Kind, parts: Sequence[Fraction], target: Fraction) -> Text:
    whose = text(
        "{where}the shares{of}",
        where=f"in the distribution of {sample.name}, " if sample.name else "",
        of=(" of ", *names) if (names := _named(sample)) else (),
    )
    if len(parts) > MOST_ROWS:
        return text("{whose} are those in the table", whose=whose)
    if kind == "counts":
        return text("{whose} are those of the expected frequencies given", whose=whose)
    if kind == "ratio" or sum(parts) != target:
        scale = 100 if kind == "percentages" and target == 1 else 1
        return text(
            "{whose} are in the ratio {ratio}",
            whose=whose,
            ratio=" : ".join(plain(part * scale) for part in parts),
        )
    written: list[Hole] = [
        percent(part / target) if kind == "percentages" else constant(part) for part in parts
    ]
    return text("{whose} are {shares}", whose=whose, shares=listed(written))


def stated_shares(sample: Sample, expected: object, decimal: str | None = None) -> Model:
    if isinstance(expected, str) and expected.casefold() in EQUAL:
        return equal_shares(sample)
    figures = list(map(_meant, read_figures(expected, "--expected", decimal)))
    if len(figures) == 1:  # the same for each class
        figures *= len(sample.observed)
    if len(figures) != len(sample.observed):
        raise InputError(
            f"There are {len(sample.observed)} observed frequencies but {len(figures)} expected values. "
            "Give one for each class."
        )
    for figure, count, label in zip(figures, sample.observed, sample.labels, strict=True):
        if figure.value < 0:
            raise InputError(f"--expected: {figure.typed} is negative.")
        if count and not figure.value:
            raise InputError(
                f"Class {label} has an expected frequency of 0 but was observed {count} times, so the "
                "hypothesis is false outright and there is nothing to test."
            )
    total = sum((figure.value for figure in figures), Fraction(0))
    kind: Kind
    is_ratio = isinstance(expected, str) and ":" in expected
    kind, target = ("ratio", total) if is_ratio else _kind_and_total(figures, sum(sample.observed))
    notes = []
    if abs(total - target) > target * _FLOAT_NOISE:
        scale = 100 if kind == "percentages" and target == 1 else 1
        was, now = plain(total * scale), plain(target * scale)
        notes.append(
            f"The expected {kind} total {was}, not {now}. Rounding explains that, so each is multiplied by "
            f"{target / total}."
        )
    elif kind == "percentages" and target == 100:
        notes.append("The expected values total 100, so they are read as percentages.")
    kept = [index for index, figure in enumerate(figures) if figure.value]
    notes += [
        f"Class {label} is left out: none was expected, and none was observed."
        for label, figure in zip(sample.labels, figures, strict=True)
        if not figure.value
    ]
    sample = Sample([sample.observed[i] for i in kept], [sample.labels[i] for i in kept], sample.name)
    parts = [figures[index].value for index in kept]
    return Model(
        sample,
        _null(sample, kind, parts, target),
        text(
            "{what} differs from the one stated",
            what=f"the distribution of {sample.name}" if sample.name else "at least one share",
        ),
        {"share": Column(part / total for part in parts)},
        notes=notes,
        counts_given=kind == "counts" and total == target,
    )
