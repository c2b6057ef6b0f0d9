"""Try enough explanations and one will hit any figure. This counts how likely that has become."""

from fractions import Fraction

from symreg.reading.claims import Figure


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
