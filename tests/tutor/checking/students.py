"""Simulated students. Their arithmetic is `decimal` and scipy, and shares nothing with the engine.

Each kind of problem, in `fits` and `counts`, is a function that draws the data and returns the solution's
arguments, a page of working, the final answers that may be asked for, and the listed mistakes it can make.
"""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from random import Random

from scipy import special


class SpoiltPageError(Exception):
    """The page cannot be finished, or holds a figure too coarse to count as honest work."""


class Student:
    """Writes each figure to `places` and goes on from what is written. `routes` seeds the choice of formulas."""

    def __init__(self, places, routes, mistake=None, slip=None):
        self.places, self.mistake, self.slip = places, mistake, slip
        self.page = {}
        self.faulty_key = None
        self._routes = Random(routes)

    def choose(self, *routes):
        return self._routes.choice(routes)

    def rounded(self, value, places=None):
        places = self.places if places is None else places
        return value if places is None else value.quantize(Decimal(10) ** -places, ROUND_HALF_UP)

    def write(self, key, value, whole=False, places=None, **mistakes):
        """`mistakes` gives, by id, a function for what this step comes to when that mistake is made."""
        if (wrong := mistakes.get((self.mistake or "").replace("-", "_"))) and not self.faulty_key:
            value, self.faulty_key = wrong(), key
        slipped = self.slip and self.slip[0] == key
        self.faulty_key = key if slipped else self.faulty_key
        if isinstance(value, list):
            value = [self.slip[1](cell) if slipped and row == 1 else cell for row, cell in enumerate(value)]
            self.page[key] = [self.rounded(Decimal(cell), places) for cell in value]
            return self.page[key]
        value = Decimal(self.slip[1](Decimal(value)) if slipped else value)
        self.page[key] = figure = self.rounded(value, 0 if whole else places)
        if abs(figure - value) * 4 > abs(value) and key[0] != "p":
            raise SpoiltPageError
        return figure

    def look_up(self, key, value, **mistakes):
        """From a printed table."""
        places = None if self.places is None else self.choose(3, 3, self.places)
        return self.write(key, value, places=places, **mistakes)

    def p_value(self, key, value, **mistakes):
        figure = self.write(key, value, places=None if self.places is None else 4, **mistakes)
        if figure < Decimal("0.0003"):
            del self.page[key]


@dataclass
class Problem:
    command: str
    arguments: dict
    work: Callable[[Student], None]
    answers: str
    mistakes: str


def real(value):
    return Decimal(repr(float(value)))


def t_point(area, df):
    return real(special.stdtrit(float(df), 1 - area))


def chi2_point(area, df):
    return real(special.chdtri(float(df), area))
