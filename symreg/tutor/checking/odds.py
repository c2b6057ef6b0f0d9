"""Try enough explanations and one will hit any figure. These say which hits are not to be believed."""

from fractions import Fraction

from symreg.core.sheets import Domain
from symreg.reading.claims import Figure
from symreg.tutor.checking.calculator import Calculator, Held, Step
from symreg.tutor.checking.findings import Cause

_TELLING_GAP = 2  # in the last place: so near the right value, a short figure fits almost any mistake
_WHOLE_DIGITS_LOST = Fraction(1, 100)  # the most that rounding 15730 to 15700 is believed to cost


class Odds:
    """Among the figures about as far from `meant` as `figure` is, the share that some try has hit."""

    def __init__(self, figure: Figure, meant: Fraction) -> None:
        self._meant, self._unit = meant, figure.unit
        self._distance = abs(figure.value - meant)
        self._hit: set[int] = set()

    def note(self, value: object) -> None:
        distance = self._distance
        if (
            isinstance(value, Fraction)
            and self._unit
            and distance / 2 <= abs(value - self._meant) <= 2 * distance
        ):
            self._hit.add(round(value / self._unit))

    def exceed(self, chance: Fraction) -> bool:
        return len(self._hit) * self._unit > chance * 3 * self._distance


def beyond_chance(causes: list[Cause], key: str, figure: Figure, meant: Step | None) -> list[Cause]:
    """Of the mistakes that fit a short figure, those whose fit means something."""
    value = meant.value if meant else None
    if isinstance(value, Fraction) and abs(figure.value - value) <= _TELLING_GAP * figure.unit:
        causes = [cause for cause in causes if cause.step and cause.step.value == figure.value]
    return [cause for cause in causes if cause.variant and key in cause.variant.methods] or causes


def drops_whole_digits(last: Step, meant: Held | None) -> bool:
    """Whether the result is far from `meant` by way of a figure rounded to tens or more."""
    if not isinstance(meant, Fraction) or not isinstance(last.value, Fraction):
        return False
    return abs(last.value - meant) > _WHOLE_DIGITS_LOST * abs(meant) and any(
        step.rounding and isinstance(step.value, Fraction) and step.rounding.places(step.value) < 0
        for step in last.story()
    )


def ruins_a_step(last: Step, calculator: Calculator) -> bool:
    """Whether rounding alone halves or doubles a size, such as SSE, that the student did not write down."""
    for step in last.story()[:-1]:
        is_size = calculator.methods.quantities[step.key].domain is Domain.NONNEGATIVE
        if is_size and not step.departs and not any(each.own for each in step.story()):
            right, value = calculator.exact(step.key), step.value
            if (
                isinstance(right, Fraction)
                and isinstance(value, Fraction)
                and not right / 2 <= value <= 2 * right
            ):
                return True
    return False
