"""What the marking finds out about one claim."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from symreg.core.blocks import Mark
from symreg.core.maths import Text
from symreg.core.mistakes import Alternative
from symreg.reading.claims import Figure
from symreg.tutor.checking.calculator import Step
from symreg.tutor.checking.claims import Claim
from symreg.tutor.checking.methods import Variant

# Anything unusual about how the figure relates to the value that it stands for.
Manner: TypeAlias = Literal[
    "", "cut", "figures", "coarse", "undefined", "repeated", "finer", "drifted", "deciding", "margin"
]  # fmt: skip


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

    @property
    def named(self) -> list[Alternative]:
        return [cause.alternative for cause in self.causes]

    def shares_error_with(self, earlier: "Finding") -> bool:
        """Whether one error spoils both: two figures exchanged, or the margin of an interval's two limits."""
        keys = {self.claim.key, earlier.claim.key}
        shared = [
            cause.variant for cause in self.causes if cause.variant and cause.alternative in earlier.named
        ]
        if len(keys) == 1 or len({key.removesuffix("_low").removesuffix("_high") for key in keys}) > 1:
            return len(keys) > 1 and any(keys <= variant.methods.keys() for variant in shared)
        drift, room = Fraction(0), Fraction(0)
        for each in (self, earlier):
            said, meant = each.claim.value, each.step.value if each.step else None
            if not isinstance(said, Figure) or not isinstance(meant, Fraction):
                return False
            drift, room = drift + said.value - meant, room + said.unit
        return bool(shared) or abs(drift) <= room
