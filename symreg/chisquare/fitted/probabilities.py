"""What the class probabilities of every fitted distribution share."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from symreg.chisquare.formulas import COUNTS, GOODNESS_OF_FIT
from symreg.chisquare.goodness import Model, counted
from symreg.core.blocks import Equation
from symreg.core.columns import Column
from symreg.core.equations import worked
from symreg.core.errors import InputError, Undefined
from symreg.core.expressions import formula
from symreg.core.markup import text
from symreg.core.maths import Math
from symreg.core.numbers import Number, approximate
from symreg.core.page import Page
from symreg.core.precision import current_bits, working_bits
from symreg.core.sheets import Sheet
from symreg.core.work import Work

MOST_LINES = 12
SHARE = replace(GOODNESS_OF_FIT["share"], symbol="P")  # p is taken, by the binomial distribution

_SAFE_SHARE = Fraction(1, 1 << 40)
_EXTRA_BITS = (0, 400, 3000)
_MOST_EXACT_BITS = 500


def with_precise_shares(model: Model, values: int | None = None) -> Model:
    """A share far out in a tail is a difference of nearly equal numbers, so it is worked with more bits.

    `values` counts the whole numbers of a discrete distribution, in which only the last share is a difference.
    """
    given = {**model.given, "observed": counted(model.sample.observed)}
    powered = {
        key: value for key in ("lambda", "p_hat") if isinstance(value := model.known.get(key), Fraction)
    }
    for extra in _EXTRA_BITS:
        with working_bits(current_bits() + extra):
            # Exact powers of a parameter would give fractions too long to add up quickly.
            rounded = {
                key: approximate(value)
                for key, value in powered.items()
                if (values or 0) * value.denominator.bit_length() > _MOST_EXACT_BITS
            }
            work = Work(Sheet(COUNTS, model.sheet), given | rounded)
            shares = work["share"]
            if isinstance(shares, Undefined):
                raise InputError(f"The class probabilities cannot be found: {shares.reason}. Check --fit.")
            assert isinstance(shares, Column)
            if (shares[len(shares) - 1] if values else min(shares)) > _SAFE_SHARE / (1 << extra):
                break
    columns = {key: work[key] for key in ("point", "class_probability", "share") if key in work}
    return replace(model, known={**model.known, **columns})


def write_widening(
    page: Page,
    typed: Sequence[str],
    labels: Sequence[str],
    why: str = "So that the probabilities total 1, widen",
) -> None:
    """`labels` are the classes after the outer two have taken in the tails."""
    changes = [f"“{old}” to “{new}”" for old, new in zip(typed, labels, strict=True) if old != new]
    if changes:
        page.say(why + " {changes}.", "share", changes=" and ".join(changes))


def write_law(page: Page, key: str, note: str = "") -> None:
    """The distribution's formula, before any number is put in."""
    written = page.work.sheet[key].formula
    assert written
    page.add(Equation(page.symbol(key), (("=", page.symbol(written)),), text(note)), key)


def line_of(page: Page, left: Math, written: str, value: Number, **operands: Number | Column) -> Equation:
    """One class's share from figures that are already on the page."""
    work = Work(Sheet(), operands)
    return worked(work, formula(written), value, page.style, left, spell_sums=True, show_formula=False)
