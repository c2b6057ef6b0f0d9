"""From a question to its route: which system its givens belong to, and how many predictors there are."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from fractions import Fraction

from symreg.core.errors import InputError
from symreg.regression.correlation.formulas import THREE_VARIABLES
from symreg.tutor.solving import formulas
from symreg.tutor.solving.agreement import ContradictionError
from symreg.tutor.solving.corrections import corrected
from symreg.tutor.solving.givens import Givens, coefficient_of
from symreg.tutor.solving.planning import plan
from symreg.tutor.solving.questions import Question
from symreg.tutor.solving.routes import Route, Stated, Step
from symreg.tutor.solving.systems import System

_ABOUT_THE_QUESTION = (
    "alpha",
    "k",
    "x0",
    "y0",
    "x0_decoded",
    "y0_decoded",
    "null_b0",
    "null_b1",
    "y_observed",
)
_OF_PAIRS = {
    "n",
    "df",
    "alpha",
    "t_critical",
}  # from these alone, the critical value of r is all that follows


@dataclass(frozen=True)
class Problem:
    question: Question
    givens: Givens
    route: Route
    assumed: int | None = None  # the number of predictors, where only the coefficients named suggest it
    misfit: str = ""  # why the figures rule out that number, where they do


@dataclass
class _Start:
    question: Question
    givens: Givens
    given: dict[str, Stated]
    steps: list[Step] = field(default_factory=list)

    def problem(self, route: Route, assumed: int | None = None, misfit: str = "") -> Problem:
        return Problem(self.question, self.givens, route, assumed, misfit)

    def planned(self, system: System, **more: int) -> Route:
        keys = (*self.given, *self.givens.names)
        if strangers := [key for key in keys if key not in system.sheet and key != "alpha"]:
            raise InputError(
                f"{self.givens.names.get(strangers[0], strangers[0])} has no place in this problem "
                f"({system.title}). Leave it out, or solve that part on its own."
            )
        given = {key: stated for key, stated in self.given.items() if key in system.sheet}
        route = Route(
            system, given | {key: Stated(Fraction(v)) for key, v in more.items()}, self.givens.signs
        )
        for step in self.steps:
            route.take(step)
        route = plan(route)
        if self.question.removed or self.question.added:
            return plan(corrected(route, self.question, _ABOUT_THE_QUESTION))
        return route


def problem_of(question: Question, givens: Givens) -> Problem:
    if not any(source.turned for source in question.sources):
        return _problem(question, givens)
    turned = replace(question, sources=[source.turned or source for source in question.sources])
    possible, failures = [], []
    for each in (question, turned):
        try:
            possible.append(_problem(each, givens))
        except ContradictionError as failure:
            failures.append(failure)
    if not possible:
        raise InputError(f"{failures[0]} The lines fit no better the other way round.")
    if len(possible) > 1 and possible[0].route.values.get("r2") != 1:
        raise InputError(
            "Cannot tell which line is which until the letters in them are known. Give the means, or write "
            'the line of y on x as "y = …" and the line of x on y as "x = …".'
        )
    return possible[0]


def _problem(question: Question, givens: Givens) -> Problem:
    start = _Start(question, givens, _all_given(question, givens))
    keys = {*start.given, *givens.names}
    if question.null_r and not keys.isdisjoint(("rho", "sum_d2", *THREE_VARIABLES)):
        raise InputError("--null tests only Pearson's r against a value other than 0. Give that as r.")
    if keys & {"rho", "sum_d2"}:
        return start.problem(start.planned(formulas.rank_system(question)))
    if keys & THREE_VARIABLES.keys():
        return start.problem(start.planned(formulas.three_variable_system()))
    named = {index for key in keys if (index := coefficient_of(key))}
    highest = max(named, default=1)
    open_ended = formulas.general_system(question, keys, highest, highest > 1)
    if (k := _predictors(start, open_ended, keys)) is not None:
        if not highest <= k:
            raise InputError(
                f"There cannot be k = {k} predictors{f' and a b{highest}' * bool(k)}. Check k and the df."
            )
        return start.problem(_with_predictors(start, keys, k, highest))
    if ("r" in keys and not named) or len(named) == highest or keys <= _OF_PAIRS:
        try:
            return start.problem(_with_predictors(start, keys, highest, highest), assumed=highest)
        except ContradictionError as failure:
            if failure.for_any_k or (highest == 1 and ("r" in keys or not named)):
                raise
            several = formulas.general_system(question, keys, highest, True)
            return start.problem(start.planned(several), highest, failure.problem)
    return start.problem(start.planned(open_ended))


def _all_given(question: Question, givens: Givens) -> dict[str, Stated]:
    given = dict(givens.stated)
    for source in question.sources:
        for key, stated in source.given.items():
            other = given.get(key, stated)
            if abs(other.value - stated.value) > other.slack + stated.slack:
                raise InputError(
                    f"These figures cannot all be true: {key} is {other.value} by one given and {stated.value} "
                    "by another. Leave one out."
                )
            given[key] = stated
    given |= {f"null_{key}": Stated(value) for key, value in question.nulls.items()}
    return given | {"alpha": Stated(question.alpha)}


def _predictors(start: _Start, system: System, keys: Collection[str]) -> int | None:
    """k, where it is given, shown by the kind of question, or follows. The steps to it join `start`."""
    question = start.question
    shown = {source.predictors for source in question.sources if source.predictors}
    options = (question.codes, question.removed, question.added, question.null_r)
    of_a_line = any(options) or any(key not in system.sheet for key in keys)
    shown |= {1} if of_a_line and not shown else set()
    if "k" in start.given:
        if (k := start.given["k"].value) != int(float(k)):
            raise InputError(f"k, the number of predictors, must be a whole number, not {k}.")
        shown.add(int(float(k)))
    if len(shown) > 1:
        raise InputError(
            f"Some givens are for k = {min(shown)} predictors and others for k = {max(shown)}. "
            "The sums of x, the lines and a single --at belong only to a straight line."
        )
    if shown:
        return shown.pop()
    route = start.planned(system)
    if "k" not in route.values:
        return None
    start.steps = [route.steps[key] for key in route.behind(["k"]) if key in route.steps]
    return int(float(route.values["k"]))


def _with_predictors(start: _Start, keys: Collection[str], k: int, highest: int) -> Route:
    question = start.question
    if k == 1 and all(source.intercept for source in question.sources):
        system = formulas.line_system(question, keys)
    else:
        count = max([highest, *(source.predictors or 0 for source in question.sources)])
        system = formulas.general_system(question, keys, count, True)
    return start.planned(system, **({} if start.steps else {"k": k}))
