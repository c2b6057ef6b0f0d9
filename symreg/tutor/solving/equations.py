"""Reading --line: an equation that is straight in its variables, with letters for any unknown coefficients."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symreg.core.errors import InputError, UndefinedError
from symreg.core.expressions import Binary, Expression, Name, formula, names_in
from symreg.core.layout import lay_out
from symreg.core.markup import maths
from symreg.core.maths import Math
from symreg.core.numbers import Number
from symreg.reading.expressions import read_equation
from symreg.tutor.solving.givens import MOST_PREDICTORS, rounded_decimal
from symreg.tutor.solving.routes import Stated
from symreg.tutor.solving.terms import UNKNOWN, Terms, multiplied_out, quotient, scaled

MOST_LETTERS = 4
_HATS = str.maketrans({"ŷ": "y", "Ŷ": "y", "\u0302": None})
_OF_A_PLANE = [f"x{j}" for j in range(1, MOST_PREDICTORS + 1)]


@dataclass(frozen=True)
class Line:
    """of["x"]·x + of["y"]·y + of[""] = 0"""

    typed: str
    shown: Math
    of: dict[str, Terms]
    subject: str | None  # the variable that stands alone on the left
    letters: tuple[str, ...]

    @property
    def predictors(self) -> list[str]:
        return _OF_A_PLANE[: len(self.of.keys() - {"", "y"})] if "x1" in self.of else ["x"]

    def coefficient(self, subject: str, other: str) -> Stated | Expression:
        """That of `other` (or with "", the intercept) once the equation is solved for `subject`."""
        top, bottom = scaled(self.of.get(other, {}), Fraction(-1)), self.of[subject]
        if not top:
            return Stated(Fraction(0))
        if any((*top, *bottom)):
            return quotient(top, bottom)
        value = top[()] / bottom[()]
        return Stated(value, abs(value) * (_blur(top[()]) + _blur(bottom[()])))


def _blur(value: Fraction) -> Number:
    return rounded_decimal(value).slack / abs(value)


def read_line(typed: str, variables: Sequence[str]) -> Line:
    """`variables` are the question's own names for x and y, if it has any."""
    refusal = InputError(
        f'--line {typed!r} must be a straight line in x and y, such as "8x - 10y + 66 = 0" or "2x + ky = 4", '
        'or an equation such as "y = 3 + 2x1 - x2". For other variables, give --letters "t g", the predictor first.'
    )
    own = {name.lower(): plain for name, plain in zip(variables, "xy", strict=False)}
    plain = re.sub(r"(?<=x)_(?=\d)", "", typed.translate(_HATS).lower())
    left, right = (formula(side, **own) for side in read_equation(plain, (*own, "x", "y"), "--line"))
    names = names_in(gap := Binary("-", left, right))
    letters = tuple(name for name in names if name not in ("x", "y", *_OF_A_PLANE))
    if len(letters) > MOST_LETTERS or not all(len(letter) == 1 for letter in letters):
        raise refusal
    try:
        terms = multiplied_out(formula(gap, **{letter: UNKNOWN + letter for letter in letters}))
    except (UndefinedError, ZeroDivisionError):
        raise refusal from None
    of: dict[str, Terms] = {}
    for keys, factor in terms.items():
        unknowns = tuple(key for key in keys if key.startswith(UNKNOWN))
        of.setdefault("*".join(key for key in keys if key not in unknowns), {})[unknowns] = factor
    shown = maths("{left} = {right}", left=lay_out(left), right=lay_out(right))
    line = Line(typed, shown, of, left.key if isinstance(left, Name) else None, letters)
    present, possible = of.keys() - {""}, {"y", *line.predictors}
    if not present or not present <= possible or ((letters or "x1" in of) and present != possible):
        raise refusal
    return line
