"""What the class probabilities of every fitted distribution share."""

from dataclasses import replace
from fractions import Fraction

from symreg.chisquare.formulas import COUNTS, GOODNESS_OF_FIT
from symreg.chisquare.goodness import Model, counted
from symreg.core.blocks import Equation
from symreg.core.columns import Column
from symreg.core.equations import worked
from symreg.core.errors import InputError, Undefined
from symreg.core.expressions import formula
from symreg.core.maths import Math
from symreg.core.numbers import Number
from symreg.core.page import Page
from symreg.core.precision import current_bits, working_bits
from symreg.core.sheets import Sheet
from symreg.core.work import Work

MOST_LINES = 12
SHARE = replace(GOODNESS_OF_FIT["share"], symbol="P")  # p is taken, by the binomial distribution

_SAFE_SHARE = Fraction(1, 1 << 40)
_EXTRA_BITS = (0, 400, 3000)


def with_precise_shares(model: Model) -> Model:
    """A share far out in a tail is a difference of nearly equal numbers, so it is worked with more bits."""
    given = {**model.given, "observed": counted(model.sample.observed)}
    for extra in _EXTRA_BITS:
        with working_bits(current_bits() + extra):
            shares = Work(Sheet(COUNTS, model.sheet), given)["share"]
            if isinstance(shares, Undefined):
                raise InputError(f"The class probabilities cannot be found: {shares.reason}. Check --fit.")
            assert isinstance(shares, Column)
            if min(shares) > _SAFE_SHARE / (1 << extra):
                break
    return replace(model, known={**model.known, "share": shares})


def line_of(page: Page, left: Math, written: str, value: Number, **operands: Number | Column) -> Equation:
    """One class's share from figures that are already on the page."""
    work = Work(Sheet(), operands)
    return worked(work, formula(written), value, page.style, left, spell_sums=True, show_formula=False)
