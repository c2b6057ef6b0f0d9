"""The figures that a student can be asked for, named and grouped as the worked solution has them."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

from symreg.api.solution import Solution
from symreg.core.blocks import Equation, Prose
from symreg.core.columns import Column
from symreg.core.markup import maths, text
from symreg.core.maths import Text
from symreg.core.page import Page
from symreg.tutor.checking import DECISION, steps

# Where the formula would not help.
_HINTS = {
    DECISION: "Hint: compare the statistic with its critical value, or the p-value with $α$.",
    "expected": "Hint: multiply the total by each probability under $H_0$. "
    "In a two-way table that comes to row total × column total ÷ $n$.",
}


@dataclass(frozen=True)
class Box:
    key: str
    symbol: Text  # empty where only the meaning can name it
    meaning: str
    values: int  # more than 1 for a column
    section: tuple[int, Text]  # its place in the solution, and its title


def boxes(solution: Solution) -> dict[str, Box]:
    """In the order of the sheet."""
    sections = solution.document.sections if len(solution.answer.works) == 1 else ()
    homes: dict[str, tuple[int, Text]] = {}
    for place, section in enumerate(sections):
        for block in section.blocks:
            if isinstance(block, Equation) and block.key:
                homes.setdefault(block.key, (place, section.title))
    listed = steps(solution.answer, solution.style)
    found = []
    for index, step in enumerate(listed):
        work, key = solution.answer.places[step.key]
        # What has no line of its own goes with the first line that uses it, or else with its neighbour.
        users = (
            line for line in homes if line in work.sheet and key in work.sheet.leading_to([line], work.given)
        )
        near = (each.key for each in (*listed[index:], *reversed(listed[:index])))
        home = next((homes[line] for line in chain([key], users, near) if line in homes), (0, ()))
        written = step.symbol or work.sheet[key].symbol
        symbol: Text = (maths(written),) if written else ()
        value = work[key]
        meaning = step.meaning + step.key.removeprefix(key).replace("[", " [")
        found.append(Box(step.key, symbol, meaning, len(value) if isinstance(value, Column) else 1, home))
    alike = Counter(replace(box, key="") for box in found)
    return {
        box.key: replace(box, meaning=f"{box.meaning} ({box.key})")
        if alike[replace(box, key="")] > 1
        else box
        for box in found
    }


def formula_hint(solution: Solution, key: str) -> Prose:
    """The formula without its numbers, for when there is no mistake to name."""
    if f"{key}_unpooled" in solution and isinstance(solution.value(key), Column):
        return Prose(("Hint: add up these frequencies within each pooled class.",))
    if key in _HINTS:
        return Prose(text(_HINTS[key]))
    work, own_key = solution.answer.places[key]
    if own_key in work.given or (formula := work.sheet[own_key].formula) is None:
        return Prose(("Hint: go back to what the question gives, and work this step again.",))
    return Prose(("Hint: use ", Page(work, solution.style).symbol(formula), "."))
