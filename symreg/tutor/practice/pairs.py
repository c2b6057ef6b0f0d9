"""Plausible paired measurements, for questions on lines and correlation."""

from dataclasses import dataclass
from fractions import Fraction

from symreg.core.blocks import Prose, Table
from symreg.core.markup import text
from symreg.tutor.practice.dice import Dice
from symreg.tutor.practice.questions import across, rounded, say


@dataclass(frozen=True)
class Measure:
    name: str
    unit: str
    typical: int
    step: int  # values lie within a dozen steps of the typical one

    def values(self, steps: list[int] | list[Fraction], shift: int = 0) -> list[Fraction]:
        places = 1 if self.step == 1 else 0
        return [rounded(Fraction(self.typical + (step + shift) * self.step), places) for step in steps]


@dataclass(frozen=True)
class Setting:
    subjects: str
    x: Measure
    y: Measure
    rising: bool
    second: Measure  # another predictor, which raises y


SETTINGS = (
    Setting("students", Measure("revision time", "hours", 10, 1), Measure("test mark", "out of 100", 60, 1), True,
            Measure("attendance", "classes", 20, 1)),
    Setting("used vans", Measure("age", "years", 9, 1), Measure("price", "hundreds of dollars", 90, 2), False,
            Measure("load space", "cubic metres", 10, 1)),
    Setting("shops", Measure("advertising", "hundreds of dollars", 24, 2),
            Measure("weekly sales", "thousands of dollars", 52, 1), True, Measure("staff", "people", 12, 1)),
    Setting("plots of wheat", Measure("fertiliser", "kg per hectare", 100, 10),
            Measure("yield", "quintals per hectare", 46, 1), True, Measure("rainfall", "cm", 40, 2)),
    Setting("winter days", Measure("temperature at noon", "°C", 9, 1), Measure("gas used", "kWh", 80, 2), False,
            Measure("wind speed", "km/h", 20, 2)),
    Setting("deliveries", Measure("distance", "km", 45, 5), Measure("time taken", "minutes", 84, 2), True,
            Measure("number of parcels", "parcels", 11, 1)),
    Setting("typists", Measure("experience", "months", 18, 2),
            Measure("time to type a report", "minutes", 48, 1), False, Measure("age", "years", 34, 2)),
    Setting("tomato plants", Measure("water each day", "cl", 40, 4), Measure("height", "cm", 96, 2), True,
            Measure("sunlight each day", "hours", 8, 1)),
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
    def table(self) -> Table:
        return across((text("$x$"), self.x), (text("$y$"), self.y))


def draw_pairs(dice: Dice, hard: bool, effect: bool) -> Pairs:
    """At the easy level the errors cancel against 1 and x, so the means and the slope are whole numbers."""
    setting = dice.deal(SETTINGS)
    size = dice.between(8, 10) if hard else dice.between(5, 6)
    slope = (dice.between(2, 3) if effect else 1) * (1 if setting.rising else -1)
    if hard:
        spread = sorted(rounded(dice.noise() * 2, 1) for _ in range(size))
        x = setting.x.values(spread)
        y = setting.y.values([slope * step + dice.noise() * (3 if effect else 5) for step in spread])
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
