"""From a named distribution and the data to the null hypothesis."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.chisquare.fitted.continuous import fit_continuous, fit_uniform
from symreg.chisquare.fitted.discrete import fit_discrete
from symreg.chisquare.fitted.families import UNIFORM, Fit
from symreg.chisquare.fitted.scores import DOUBLE_NOISE, fit_equally_likely, tally
from symreg.chisquare.goodness import MOST_CLASSES, Model, Sample
from symreg.chisquare.shares import equal_shares
from symreg.core.columns import LONG, Column
from symreg.core.errors import InputError
from symreg.core.numbers import as_fraction, is_whole
from symreg.reading.classes import Interval, are_classes, read_classes, rising_order

_FEW_VALUES = 40  # enough for a roulette wheel


def _singles(first: int, last: int) -> list[Interval]:
    if last - first >= MOST_CLASSES:
        raise InputError(f"That would be more than {MOST_CLASSES:,} classes. Give wider ones with --classes.")
    return [Interval(str(value), Fraction(value), Fraction(value)) for value in range(first, last + 1)]


def _fitted(fit: Fit, sample: Sample, classes: Sequence[Interval], scores: Column | None = None) -> Model:
    if len(classes) < 2:
        raise InputError("The test needs at least 2 classes.")
    order = rising_order(classes)
    classes, labels = [classes[i] for i in order], [classes[i].label for i in order]
    sample = Sample([sample.observed[i] for i in order], labels, sample.name, labels)
    if fit.family is UNIFORM:
        return fit_uniform(fit, sample, classes)
    return (fit_discrete if fit.family.point else fit_continuous)(fit, sample, classes, scores)


def fit_to_frequencies(fit: Fit, sample: Sample, labelled: bool) -> Model:
    """Without labels, the classes of a distribution of whole numbers start from its least value."""
    uniform = fit.family is UNIFORM
    if uniform and not fit.given and not (labelled and are_classes(sample.labels, "--classes")):
        return equal_shares(sample)
    if labelled:
        classes = read_classes(sample.labels, "--classes")
        if uniform and not fit.given and all(each.is_single for each in classes):
            lows = sorted(each.low for each in classes if each.low is not None)
            if lows != [lows[0] + step for step in range(len(lows))]:
                return equal_shares(sample)
        return _fitted(fit, sample, classes)
    least = int(fit.given.get("lowest", fit.family.least or 0))
    faces = {"lowest": least, "highest": least + len(sample.observed) - 1}
    if not fit.family.point and not (fit.given == faces and fit.discrete is not False):
        raise InputError(
            f'To fit {fit.family.name} distribution, give the classes: --classes "0-10 10-20 20-30".'
        )
    last = least + len(sample.observed) - 1
    model = _fitted(fit, sample, _singles(least, last))
    return replace(
        model, notes=[f"No classes are given, so they are taken to be {least} to {last}.", *model.notes]
    )


def _all_whole(scores: Column) -> bool:
    if len(scores) <= LONG:
        return all(map(is_whole, scores))
    doubles = scores.floats()
    return bool(abs(doubles - doubles.round()).max() <= DOUBLE_NOISE * abs(doubles).max())


def _look_discrete(fit: Fit, scores: Column) -> bool:
    """Rolls of a die and random digits, as against measurements that happen to be whole numbers."""
    ends = [*scores.extremes(), *fit.given.values()]
    return all(map(is_whole, ends)) and 0 < max(ends) - min(ends) < _FEW_VALUES and _all_whole(scores)


def fit_to_scores(
    fit: Fit, scores: Column, classes: Sequence[Interval] | None, bins: int | None, name: str
) -> Model:
    if fit.family is UNIFORM and fit.discrete is None and classes is None and not bins:
        fit = replace(fit, discrete=_look_discrete(fit, scores))
    discrete = bool(fit.family.point or fit.discrete)
    if discrete and bins:
        raise InputError(
            "--bins is for a continuous distribution. Whole numbers are tallied by value, or by --classes."
        )
    if discrete and not _all_whole(scores):
        raise InputError(f"--values: {fit.family.name} distribution of this kind takes whole numbers only.")
    if classes is None and not discrete:
        return fit_equally_likely(fit, scores, bins, name)
    notes = []
    if classes is None:
        low, high = (as_fraction(end) for end in scores.extremes())
        least = fit.given.get("lowest", fit.family.least)
        first = low if least is None else min(low, least)
        classes = _singles(int(first), int(max(high, fit.given.get("highest", high))))
        if fit.family is UNIFORM and len(fit.given) < 2:
            notes.append(
                f"The possible values are taken to be {classes[0].label} to {classes[-1].label}, from the data. "
                'If others were possible, give both ends: --fit "uniform(a=1, b=6)".'
            )
    counts, remarks = tally(scores, classes)
    model = _fitted(fit, Sample(counts, (), name), classes, scores)
    return replace(model, notes=[*notes, *remarks, *model.notes])
