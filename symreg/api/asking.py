"""The figures that a student can be asked for, named and grouped as the worked solution has them."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain

from symreg.api.solution import Solution
from symreg.core.blocks import Equation
from symreg.core.columns import Column
from symreg.core.markup import maths
from symreg.core.maths import Atom, Text
from symreg.tutor.checking import steps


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
        symbol: Text = (step.symbol,)
        if step.symbol == Atom(key, "label"):
            written = work.sheet[key].symbol
            symbol = (maths(written),) if written else ()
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
