"""A null hypothesis that states each class's share: equal, or as percentages, proportions, a ratio or counts."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

from symreg.chisquare.goodness import Model, Sample
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.markup import Hole, listed, text
from symreg.core.maths import Text
from symreg.core.numerals import constant, percent, to_digits
from symreg.core.worksheets import MOST_ROWS
from symreg.reading.lists import read_figures
from symreg.reading.numbers import Figure

Kind: TypeAlias = Literal["counts", "proportions", "percentages", "ratio"]

_FLOAT_NOISE = Fraction(1, 10**12)
_MOST_SHARE_MISSED = Fraction(1, 20)


def plain(value: Fraction) -> str:
    """A number for a note or a label."""
    numeral = to_digits(value, 20)
    return (f"{numeral.decimal:f}" if numeral.exact else str(value)).replace("-", "−")


def _whose(sample: Sample) -> Text:
    return text("the shares of {name}", name=sample.name) if sample.name else ("the shares",)


def equal_shares(sample: Sample) -> Model:
    share = Fraction(1, len(sample.observed))
    null = text("{whose} are all equal, to {share}", whose=_whose(sample), share=constant(share))
    alternative = text("{whose} are not all equal", whose=_whose(sample))
    return Model(sample, null, alternative, {"share": Column([share] * len(sample.observed))})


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
    places = [figure.last_place for figure in figures if figure.last_place]
    rounding = len(places) * min(places, default=Fraction(0)) / 2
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
    )


def _null(sample: Sample, kind: Kind, parts: Sequence[Fraction], target: Fraction) -> Text:
    whose = _whose(sample)
    if len(parts) > MOST_ROWS:
        return text("{whose} are those in the table", whose=whose)
    if kind in ("ratio", "counts") or sum(parts) != target:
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
    figures = read_figures(expected, "--expected", decimal)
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
            f"The expected {kind} total {was}, not {now}. Rounding explains that, so each is multiplied by {now}/{was}."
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
        text("{whose} differ from those stated", whose=_whose(sample)),
        {"share": Column(part / total for part in parts)},
        notes=notes,
    )
