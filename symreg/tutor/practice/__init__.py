"""Fresh exam-style questions. A writer only invents the numbers; the ordinary solver answers them."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import accumulate, cycle

from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.work import Work
from symreg.tutor.practice import counting, fitting, summaries
from symreg.tutor.practice.dice import Dice
from symreg.tutor.practice.questions import DECISION, Question, Writer

TOPICS: dict[str, tuple[Writer, ...]] = {
    "regression": (fitting.line,),
    "multiple": (fitting.plane,),
    "curve": (fitting.parabola, fitting.exponential, fitting.power_law),
    "correlation": (fitting.pearson, fitting.spearman),
    "solve": (summaries.sums, summaries.two_lines, summaries.anova),
    "gof": (counting.shares,),
    "fit": (counting.poisson, counting.binomial, counting.normal),
    "independence": (counting.table,),
}
MIXED = "mixed"

_CLEAR = 3  # a p-value within this factor of α is borderline
_GLARING = 10**-5  # below this, nobody would need a test
_POOLED_BELOW = 5
_MOST_TRIES = 2000


def questions(
    topic: str, seed: int, hard: bool, solve: Callable[[Question], Answer]
) -> Iterator[tuple[Question, Answer]]:
    """An endless supply, each with its answer. `mixed` goes through every topic in turn."""
    dice = Dice(seed)
    topics = list(TOPICS) if topic == MIXED else [topic]
    writers = {name: cycle(dice.shuffled(TOPICS[name])) for name in topics}
    effects = _effects(dice)
    for name in cycle(topics):
        write, effect = next(writers[name]), next(effects)
        for _ in range(_MOST_TRIES):
            question = write(dice, hard, effect)
            with suppress(InputError):  # the dice can throw a constant x
                if _suits(question, answer := solve(question), effect):
                    break
        else:
            raise RuntimeError(f"{write.__name__} wrote no suitable question")
        yield question, answer


def _effects(dice: Dice) -> Iterator[bool]:
    """Both conclusions come up in any few questions, in an order that cannot be guessed."""
    while True:
        yield from dice.shuffled((True, True, False, False, True))


def _suits(question: Question, answer: Answer, effect: bool) -> bool:
    work = answer.work
    if not work.defined(*(key for key in question.keys if key != DECISION)):
        return False
    if DECISION not in question.keys:
        return True
    if answer.based_on is None or not work.defined(answer.based_on):
        return False
    if "expected" in work and isinstance(work["expected"], Column) and answer.based_on != "p":
        return False  # too few counts for the plain test that the question asks for
    if "expected_unpooled" in work and not _pools_plainly(work):
        return False
    p, alpha = (float(work.number(key)) for key in (answer.based_on, "alpha"))
    return _GLARING < p < alpha / _CLEAR if effect else p > alpha * _CLEAR


def _pools_plainly(work: Work) -> bool:
    """Rounding must not change which classes are pooled, and one degree of freedom would raise Yates."""
    column = work["expected_unpooled"]
    assert isinstance(column, Column)
    counts = [float(count) for count in column]
    sizes = (*counts, *accumulate(counts), *accumulate(reversed(counts)))
    return work.number("df") > 1 and all(abs(size - _POOLED_BELOW) > 0.1 for size in sizes)
