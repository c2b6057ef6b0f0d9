"""Which null hypothesis a goodness-of-fit question has."""

from dataclasses import replace
from functools import partial

from symreg.chisquare.goodness import Model
from symreg.chisquare.inputs import Lists, by_class, sample_of, sample_of_subjects
from symreg.chisquare.shares import equal_shares, stated_shares
from symreg.core.errors import InputError
from symreg.reading.classes import are_classes, read_classes

_MOST_REFITTED = 10_000  # beyond this the two divisors give the same σ to four digits


def model_of(
    lists: Lists, fit: object, bins: int | None, estimated: int | None, decimal: str | None
) -> Model:
    """`estimated` is the user's own count of the parameters that came from the data."""
    if bins and (fit is None or lists.values is None):
        raise InputError("--bins needs raw scores and a distribution: give --values and --fit.")
    model = _stated(lists, decimal) if fit is None else _fitted(lists, fit, bins, estimated or 0, decimal)
    if estimated is not None and estimated < len(model.estimates):
        raise InputError(
            f"--estimated is {estimated}, but this fit estimates {len(model.estimates)}. To treat a parameter as "
            'known, give it: --fit "poisson(2.5)".'
        )
    count = estimated or len(model.estimates)
    if "variance" in model.sheet and sum(model.sample.observed) <= _MOST_REFITTED:
        refit = partial(_fitted, lists, fit, bins, estimated or 0, decimal, divisor_n=True)
        model = replace(model, with_divisor_n=lambda: replace(refit(), estimated=count))
    return replace(model, estimated=count, notes=[*lists.notes, *model.notes])


def _stated(lists: Lists, decimal: str | None) -> Model:
    notes: list[str] = []
    expected, classes = by_class(lists.expected, lists.classes, "--expected")
    lists = replace(lists, expected=expected, classes=classes)
    if lists.frame is None or lists.values is None:
        sample = sample_of(lists, decimal)
    elif classes is not None and are_classes(classes, "--classes") and lists.frame.is_numeric(lists.values):
        from symreg.chisquare.fitted.scores import tally

        rows, ranges = lists.frame.select([lists.values]), read_classes(classes, "--classes")
        counts, remarks = tally(rows.numbers[lists.values], ranges)
        sample = sample_of(replace(lists, observed=counts, classes=[each.label for each in ranges]), None)
        notes += [*rows.notes, *remarks]
    else:
        sample, read = sample_of_subjects(lists.frame, lists.values, lists)
        notes += read
    model = equal_shares(sample) if lists.expected is None else stated_shares(sample, lists.expected, decimal)
    return replace(model, notes=[*notes, *model.notes])


def _fitted(
    lists: Lists,
    typed: object,
    bins: int | None,
    estimated: int,
    decimal: str | None,
    divisor_n: bool = False,
) -> Model:
    from symreg.chisquare.fitted.families import read_fit
    from symreg.chisquare.fitted.models import fit_to_frequencies, fit_to_scores

    fit = read_fit(typed)
    fit = replace(fit, from_data=estimated >= fit.estimable, divisor_n=divisor_n)
    if lists.frame is None or lists.values is None:
        return fit_to_frequencies(fit, sample_of(lists, decimal), lists.classes is not None)
    rows = lists.frame.select([lists.values])
    scores = rows.numbers[lists.values]
    if len(scores) < 2:
        raise InputError("--values needs at least 2 scores.")
    classes = None if lists.classes is None else read_classes(lists.classes, "--classes")
    model = fit_to_scores(fit, scores, classes, bins, lists.name)
    return replace(model, notes=[*rows.notes, *model.notes])
