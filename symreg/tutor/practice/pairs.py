"""Plausible paired measurements, for questions on lines and correlation."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symreg.core.blocks import Prose, Table
from symreg.core.markup import text
from symreg.tutor.practice.dice import Dice
from symreg.tutor.practice.questions import across, rounded, say, typed


@dataclass(frozen=True)
class Measure:
    name: str
    unit: str
    typical: int
    step: int  # values lie within a dozen steps of the typical one

    def __str__(self) -> str:
        return f"{self.name} ({self.unit})" if self.unit else self.name

    def values(self, steps: Sequence[int | Fraction], shift: int = 0) -> list[Fraction]:
        places = 1 if self.step == 1 else 0
        return [rounded(Fraction(self.typical + (step + shift) * self.step), places) for step in steps]


@dataclass(frozen=True)
class Setting:
    subjects: str
    x: Measure
    y: Measure
    rising: bool


SETTINGS = (
    Setting("students", Measure("revision time", "hours", 10, 1), Measure("test mark", "out of 100", 60, 1), True),
    Setting("used vans", Measure("age", "years", 8, 1), Measure("price", "hundreds of dollars", 90, 2), False),
    Setting("shops", Measure("advertising budget", "hundreds of dollars", 24, 2),
            Measure("weekly revenue", "thousands of dollars", 52, 1), True),
    Setting("plots of wheat", Measure("fertiliser dose", "kg per hectare", 100, 10),
            Measure("yield", "quintals per hectare", 46, 1), True),
    Setting("winter days", Measure("noon temperature", "°C", 9, 1), Measure("gas consumption", "kWh", 80, 2), False),
    Setting("deliveries", Measure("distance", "km", 45, 5), Measure("delivery time", "minutes", 84, 2), True),
    Setting("typists", Measure("experience", "months", 18, 2), Measure("time per report", "minutes", 48, 1), False),
    Setting("tomato plants", Measure("weekly watering", "litres", 9, 1), Measure("height", "cm", 96, 2), True),
    Setting("adults", Measure("weekly exercise", "hours", 7, 1),
            Measure("resting pulse", "beats per minute", 72, 1), False),
    Setting("flats", Measure("floor area", "square metres", 65, 5), Measure("monthly rent", "dollars", 900, 20), True),
    Setting("summer days", Measure("highest temperature", "°C", 25, 1),
            Measure("ice cream revenue", "dollars", 320, 5), True),
    Setting("weather stations", Measure("altitude", "hundreds of metres", 16, 2),
            Measure("growing season", "days", 170, 4), False),
)  # fmt: skip


@dataclass(frozen=True)
class Pairs:
    setting: Setting
    x: list[Fraction]
    y: list[Fraction]
    at: Fraction  # within the data, and not one of them where that can be helped

    @property
    def introduction(self) -> Prose:
        x, y = self.setting.x, self.setting.y
        return say(
            "The {x}, $x$ ({x_unit}), and the {y}, $y$ ({y_unit}), were recorded for {n} {subjects}.",
            x=x.name,
            x_unit=x.unit,
            y=y.name,
            y_unit=y.unit,
            n=len(self.x),
            subjects=self.setting.subjects,
        )

    @property
    def data(self) -> str:
        """With the variables' names, so that the solution concludes in context."""
        rows = (f"{typed(x)},{typed(y)}" for x, y in zip(self.x, self.y, strict=True))
        return "\n".join([f"{self.setting.x.name},{self.setting.y.name}", *rows])

    @property
    def table(self) -> Table:
        return across((text("$x$"), self.x), (text("$y$"), self.y))


def draw_pairs(dice: Dice, hard: bool, effect: bool) -> Pairs:
    """At the easy level the errors cancel against 1 and x, so the means and the slope are whole numbers."""
    setting = dice.deal(SETTINGS)
    size = dice.between(8, 10) if hard else dice.between(5, 6)
    slope = (dice.between(2, 3) if effect else 1) * (1 if setting.rising else -1)
    if hard:
        spread = sorted(Fraction(dice.between(-45, 45), 10) for _ in range(size))
        x = setting.x.values(spread)
        y = setting.y.values([slope * step + dice.noise() * (3 if effect else 6) for step in spread])
    else:
        while len(set(steps := sorted(dice.balanced(size, 4)))) < size - 1:
            pass
        errors = dice.balanced(size, 3 if effect else 7, steps)
        x = setting.x.values(steps, dice.between(-1, 1))
        y = setting.y.values(
            [slope * step + e for step, e in zip(steps, errors, strict=True)], dice.between(-4, 4)
        )
    inside = [Fraction(value) for value in range(int(x[0]) + 1, int(x[-1]) + 1)] or x
    return Pairs(setting, x, y, dice.pick([value for value in inside if value not in x] or inside))
