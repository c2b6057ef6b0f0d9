"""What the marking finds out about one claim."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from symreg.core.blocks import Mark
from symreg.core.maths import Text
from symreg.core.mistakes import Alternative
from symreg.tutor.checking.calculator import Step
from symreg.tutor.checking.claims import Claim
from symreg.tutor.checking.methods import Variant

# Anything unusual about how the figure relates to the value that it stands for.
Manner: TypeAlias = Literal["", "cut", "figures", "coarse", "undefined", "repeated", "finer", "drifted"]


@dataclass(frozen=True)
class Cause:
    """A mistake or a convention that gives the figure. A slip in the figure itself has no steps."""

    alternative: Alternative
    variant: Variant | None = None
    step: Step | None = None


@dataclass(frozen=True)
class Finding:
    claim: Claim
    verdict: Mark
    step: Step | None = None  # the working that gives the figure; for a wrong one, the step done properly
    causes: tuple[Cause, ...] = ()
    errors: tuple[str, ...] = ()  # the keys of the student's earlier errors that `step` rests on
    manner: Manner = ""
    cells: tuple[Mark | None, ...] = ()  # for a column
    reason: Text = ()  # for a decision: the comparison that leads to it

    @property
    def in_error(self) -> bool:
        return self.verdict in ("wrong", "follow_through")
