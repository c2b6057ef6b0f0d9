"""`solve`: all that follows from whatever a question gives.

The sheets of `regress` and `correlate` are read as a system of relations (`systems`, `formulas`). `planning`
takes the likeliest one that has a single unknown, again and again, and `agreement` tests each relation as it
becomes complete. Where none has, `together` solves for one unknown by the polynomial arithmetic in `algebra`.
The route is then an ordinary sheet and work (`works`), written out by `writing`. `bounds` holds
the inequalities that are tested too, and `sequels` the tests that are borrowed from `correlate`.

To let `solve` use a new formula, put it on a sheet as a formula or a route, or among the links in `formulas`.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from symreg.core.answers import Answer
from symreg.core.work import Work
from symreg.tutor.solving.agreement import symbol_of
from symreg.tutor.solving.givens import read_givens
from symreg.tutor.solving.problems import Problem, problem_of
from symreg.tutor.solving.questions import Question
from symreg.tutor.solving.reach import Reach
from symreg.tutor.solving.sequels import sequel_of
from symreg.tutor.solving.terms import shadowed
from symreg.tutor.solving.works import work_of
from symreg.tutor.solving.writing import write_solution

_DECIDING = ("p_partial", "p_lof", "p_b1", "p", "p_F")
_USUAL_LEVEL = Fraction(1, 20)
_TOPICS = {
    "b1": "simple", "b_xy": "two-lines", "se_b1": "variances", "F": "anova", "rho": "spearman", "bXy": "matrix",
}  # fmt: skip


@dataclass(frozen=True)
class _Answer(Answer):
    hidden: Collection[str] = ()  # keys that mean something else here, to --find and --check

    @cached_property
    def places(self) -> dict[str, tuple[Work, str]]:
        return {key: place for key, place in super().places.items() if key not in self.hidden}


def answer_of(question: Question) -> Answer:
    return _answer(problem_of(question, read_givens(question)))


def _idle_options(problem: Problem, work: Work) -> tuple[str, ...]:
    """A level or a direction shows that a test is wanted, so it is not passed over in silence."""
    question, values = problem.question, problem.route.values
    idle = ["--alpha"] * (question.alpha != _USUAL_LEVEL) + ["--alternative"] * (question.tail != "two")
    after_level = work.sheet.following_from(["alpha"]) - {"alpha"}
    inferred = [key for key in after_level if work.sheet[key].inputs != ("alpha",)]  # z needs no data
    if not idle or any(map(work.defined, inferred)):
        return ()
    lacks_k = {"n", "r2"} <= values.keys() and "k" not in values
    return (
        f"No test or interval follows from these givens, so there is no use for {' or '.join(idle)}."
        + " For the F test, give k, the number of predictors." * lacks_k,
    )


def _answer(problem: Problem) -> Answer:
    question, route = problem.question, problem.route
    reach, sequel = Reach(route), sequel_of(route, question)
    usual = [*["p_F"] * (route.values.get("k") != 1), *_DECIDING[2:]]
    # A test against 0 does not stand in for the one that --null asks for.
    order = [*_DECIDING[:2], *([f"p_{key}" for key in question.nulls] or usual)]
    work = work_of(route, reach, sequel)
    tested = (
        *(key for key in sequel.deciding if work.defined(key)),
        *(key for key in order if key in route.values),
    )
    of_a_line = "b_xy" in route.sheet
    reached = (key for key in _TOPICS if key in route.values and (of_a_line or "b1" not in key))

    def possibilities() -> Iterator[Answer]:
        for fork in route.forks:
            note = (
                f"But the givens leave two possible values of {symbol_of(route, fork.key)}: a full answer has "
                "both, unless the question rules one out. Your work is marked for the one that you took."
            )
            for branch in fork.branches:
                yield replace(_answer(replace(problem, route=branch)), notes=(note,))

    return _Answer(
        route.system.title,
        work,
        lambda page: write_solution(page, problem, reach, sequel),
        next(iter(tested), None),
        tuple(_TOPICS[key] for key in reached),
        notes=() if tested else _idle_options(problem, work),
        possibilities=possibilities,
        hidden=[*shadowed(work.sheet), *["p"] * ("b1" in question.nulls and not question.null_r)],
    )
