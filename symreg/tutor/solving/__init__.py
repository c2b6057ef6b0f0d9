"""`solve`: all that follows from whatever a question gives.

The sheets of `regress` and `correlate` are read as a system of relations (`systems`, `formulas`). `planning`
takes the likeliest one that has a single unknown, again and again, and `agreement` tests each relation as it
becomes complete. Where none has, `together` solves for one unknown by the polynomial arithmetic in `algebra`.
The route is then an ordinary sheet and work (`works`), written out by `writing`.

To let `solve` use a new formula, put it on a sheet as a formula or a route, or among the links in `formulas`.
"""

from symreg.core.answers import Answer
from symreg.tutor.solving.givens import read_givens
from symreg.tutor.solving.problems import problem_of
from symreg.tutor.solving.questions import Question
from symreg.tutor.solving.reach import Reach
from symreg.tutor.solving.works import work_of
from symreg.tutor.solving.writing import write_solution

_DECIDING = ("p_partial", "p_lof", "p_b1", "p", "p_F")
_TOPICS = {
    "b1": "simple", "b_xy": "two-lines", "se_b1": "variances", "F": "anova", "rho": "spearman", "bXy": "matrix",
}  # fmt: skip


def answer_of(question: Question) -> Answer:
    problem = problem_of(question, read_givens(question))
    route = problem.route
    reach = Reach(route)
    work = work_of(route, reach)
    several = route.values.get("k") != 1 and not question.nulls
    order = [*_DECIDING[:2], *(f"p_{key}" for key in question.nulls), *["p_F"] * several, *_DECIDING[2:]]
    deciding = next((key for key in order if key in route.values), None)
    of_a_line = "b_xy" in route.sheet
    reached = (key for key in _TOPICS if key in route.values and (of_a_line or "b1" not in key))
    topics = tuple(_TOPICS[key] for key in reached)
    return Answer(
        route.system.title, work, lambda page: write_solution(page, problem, reach), deciding, topics
    )
