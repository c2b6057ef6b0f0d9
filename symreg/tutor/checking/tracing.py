"""How one figure came about: by which rounding, under which convention, or through which mistake."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from itertools import chain, takewhile
from math import inf
from typing import TypeVar

from symreg.core.columns import Column
from symreg.core.mistakes import Alternative
from symreg.reading.claims import Bound, Figure
from symreg.tutor.checking import slips
from symreg.tutor.checking.calculator import Calculator, Held, Own, Step, is_coarse
from symreg.tutor.checking.claims import Claim, is_p_value
from symreg.tutor.checking.findings import Cause
from symreg.tutor.checking.habits import MOST_PLACES, Habit, Habits, Rounding
from symreg.tutor.checking.methods import Variant
from symreg.tutor.checking.odds import Odds, beyond_chance, drops_whole_digits, ruins_a_step
from symreg.tutor.checking.search import Search

# Each line of enquiry gets this much of the calculator's effort. Once a page has taken `_THOROUGH_EFFORT`,
# which needs figures that nothing explains, each gets a share of that.
_LIKELY_EFFORT, _UNLIKELY_EFFORT, _MISTAKE_EFFORT = 8_000, 3_000, 8_000
_THOROUGH_EFFORT, _LATER_SHARE = 14_000, 5

# An odd way of rounding is believed if the figure is this near the truth, or else at these odds.
_NEAR = Fraction(1, 500)
_ROUNDING_CHANCE, _SLIP_CHANCE = Fraction(1, 80), Fraction(1, 20)

# Rounding is tried with a mistake that comes this near by itself: the second where rounding matters much.
_ROUNDING_REACH, _WIDEST_REACH = 0.02, 0.2
_TELLING_DIGITS = 3  # fewer could come from almost any slip in an earlier step

T = TypeVar("T")


class Trace:
    """`own` holds the student's earlier figures, and `shown` the rest of the page, for how they round."""

    def __init__(
        self, calculator: Calculator, claim: Claim, own: Mapping[str, Own], shown: Sequence[Figure]
    ) -> None:
        self._calculator, self._methods, self._claim, self._own = calculator, calculator.methods, claim, own
        self.sources = self._methods.sources(claim.key, own)
        self.unwritten = {key: None for key in self.sources if key not in own}.keys()
        self._habits = Habits(self._methods, claim.key, own, self.sources)
        self._from_table = is_p_value(claim.work, claim.key) or self._methods.role(claim.key) == "table"
        said = claim.value
        self._figures = (
            [said] if isinstance(said, Figure) else [*filter(None, said)] if isinstance(said, tuple) else []
        )
        self._places = max((each.places for each in self._figures if each.places is not None), default=4)
        usual = Counter(each.places for each in shown if each.places and 2 <= each.places <= MOST_PLACES)
        self._page_places = [places for places, _ in usual.most_common(1)]
        self._haste = _LATER_SHARE if calculator.effort > _THOROUGH_EFFORT else 1
        self._drift = 0.0  # the most that rounding has moved the value, as a share of it
        self._best: tuple[int, Step] | None = None  # for a column: the working that gives most of its cells

    def _steps(self, habit: Habit, variant: Variant | None = None) -> Iterator[Step]:
        return Search(self._calculator, self._own, habit, variant.methods if variant else None).to(
            self._claim.key
        )

    def _within(self, effort: int, tries: Iterable[T]) -> Iterator[T]:
        limit = self._calculator.effort + effort // self._haste
        return takewhile(lambda _: self._calculator.effort <= limit, tries)

    def _fits(self, value: Held) -> bool:
        said = self._claim.value
        if isinstance(value, Column):
            return isinstance(said, tuple) and self._cells_given(value) == len(self._figures)
        if isinstance(said, Figure):
            return said.fits(value) and not is_coarse(said.value, value)
        return isinstance(said, Bound) and said.fits(value)

    def _cells_given(self, column: Column) -> int:
        said = self._claim.value
        if not isinstance(said, tuple) or len(said) != len(column):
            return 0
        return sum(bool(cell and cell.fits(value)) for cell, value in zip(said, column, strict=True))

    def _first(self, steps: Iterable[Step], keep_best: bool = True) -> Step | None:
        tried: set[int] = set()
        for step in steps:
            if id(step.value) not in tried and self._fits(step.value):
                if self._is_believable(step):
                    return step
                continue
            if keep_best and id(step.value) not in tried and isinstance(step.value, Column):
                given = self._cells_given(step.value)
                self._best = self._best if self._best and self._best[0] >= given else (given, step)
            tried.add(id(step.value))
        return None

    def _is_believable(self, step: Step) -> bool:
        meant = self._plain[0].value if self._plain else None
        short = all(figure.digits < _TELLING_DIGITS for figure in self._figures)
        far_fetched = drops_whole_digits(step, meant) or (short and ruins_a_step(step, self._calculator))
        return not far_fetched and step.is_consistent()

    @cached_property
    def _plain(self) -> list[Step]:
        """With the student's own figures, and no other rounding."""
        return list(self._steps(Habit()))

    def meant(self) -> Step | None:
        """The step done properly on the student's own figures."""
        return self._best[1] if self._best else next(iter(self._plain), None)

    def unrounded(self) -> Step | None:
        return self._first(self._plain)

    @cached_property
    def _likely_places(self) -> list[int]:
        first = max(self._places, 1)
        places = [first, *self._page_places, *range(first + 1, max(first + 2, 5))]
        if self._from_table:  # its places say nothing of those of the steps before it
            places = [*([first] if first in (2, 3, 4) else []), *self._page_places, 2, 3, 4]
        elif first == 1:
            places = [2, *places]
        return list(dict.fromkeys(count for count in places if count <= MOST_PLACES)) or [MOST_PLACES]

    def by_likely_rounding(self) -> Step | None:
        if not self._figures:
            return None
        digits = 0 if self._from_table else max(figure.digits for figure in self._figures)
        habits = self._habits.likely(self._likely_places, digits)
        steps = chain.from_iterable(map(self._steps, self._within(_LIKELY_EFFORT, habits)))
        step = self._first(map(self._with_drift_noted, steps))
        said = self._claim.value
        if step is None and isinstance(said, Figure):
            return next((each for each in self._plain if _is_cut(said, each)), None)
        return step

    def by_plain_rounding(self) -> Step | None:
        return self._first(chain.from_iterable(map(self._steps, self._habits.plain(self._likely_places[:1]))))

    def _with_drift_noted(self, step: Step) -> Step:
        meant = self._plain[0].value if self._plain else None
        if isinstance(step.value, Fraction) and isinstance(meant, Fraction) and meant:
            self._drift = max(self._drift, float(min(abs(step.value / meant - 1), Fraction(1))))
        return step

    def by_unlikely_rounding(self) -> Step | None:
        meant, said = self.meant(), self._claim.value
        if not self._figures or meant is None:
            return None
        habits = self._within(_UNLIKELY_EFFORT, self._habits.unlikely(self._likely_places[0]))
        steps = chain.from_iterable(map(self._steps, habits))
        if not isinstance(said, Figure) or not isinstance(meant.value, Fraction) or not said.unit:
            return self._first(steps)
        if not self._claim.work.sheet[self._claim.key].domain.holds(said.value):
            return None
        near = abs(said.value - meant.value) <= _NEAR * abs(meant.value)
        odds, tried = Odds(said, meant.value), set()
        for step in steps:
            if id(step.value) in tried:
                continue
            tried.add(id(step.value))
            odds.note(step.value)
            if not near and odds.exceed(_ROUNDING_CHANCE):
                return None
            if (self._fits(step.value) or (near and _is_cut(said, step))) and self._is_believable(step):
                return step
        return None

    def plainest(self, step: Step) -> Step:
        """The same working, less each rounding that the figure does not need."""
        for key in [each.key for each in step.story() if each.rounding]:
            simpler = self._calculator.replayed(step, [key], {})
            step = simpler if simpler and not simpler.exact and self._fits(simpler.value) else step
        return step

    def by_finer_figure(self, key: str, figure: Figure) -> bool:
        """Whether the claim follows from some value that rounds to `figure`, the student's own for `key`."""
        said = self._claim.value
        if (
            not isinstance(said, Figure)
            or figure.digits < _TELLING_DIGITS
            or not figure.places
            or key not in self._own
        ):
            return False
        ends: list[dict[object, Held]] = []
        for edge in (figure.value - figure.unit / 2, figure.value + figure.unit / 2):
            if (held := self._calculator.hold(edge)) is not None:
                search = Search(self._calculator, {**self._own, key: Own(held)}, Habit())
                ends.append({step.method: step.value for step in reversed([*search.to(self._claim.key)])})
        pairs = ((value, ends[1].get(method)) for method, value in ends[0].items())
        return any(
            isinstance(one, Fraction) and isinstance(other, Fraction) and one != other
            and min(one, other) - said.unit / 2 <= said.value <= max(one, other) + said.unit / 2
            for one, other in pairs
        )  # fmt: skip

    def under(
        self, variants: Iterable[Variant], borrowed: Collection[str] = (), odds: Odds | None = None
    ) -> list[Cause]:
        """Each alternative that gives the figure, by itself or through a figure `borrowed` from it.

        All are tried without rounding, by the sheet's own route and then by others. Rounding costs more,
        so it goes first to those that came nearest.
        """
        proper = {_identity(step.value) for step in self._plain}

        def owed(variant: Variant, habit: Habit) -> Iterator[Step]:
            for step in self._steps(habit, variant):
                uses_borrowed = borrowed and any(each.key in borrowed for each in step.story())
                if _identity(step.value) not in proper and (step.departs or uses_borrowed):
                    if odds:
                        odds.note(step.value)
                    yield step

        causes: dict[str, Cause] = {}

        def note(variant: Variant, steps: Iterable[Step]) -> None:
            if variant.alternative.id not in causes and (step := self._first(steps, keep_best=False)):
                causes[variant.alternative.id] = Cause(variant.alternative, variant, self.plainest(step))

        gaps = dict.fromkeys(variants, inf)
        for any_route in (False,) if odds else (False, True):
            for variant in self._within(_MISTAKE_EFFORT // (2 if any_route else 1), gaps):
                if odds and odds.exceed(_SLIP_CHANCE):
                    return []
                if variant.alternative.id not in causes:
                    steps = list(owed(variant, Habit(any_route=any_route)))
                    note(variant, steps)
                    gaps[variant] = min([gaps[variant], *(self._gap(step.value) for step in steps)])
        reach = _WIDEST_REACH if self._from_table or isinstance(self._claim.value, tuple) else _ROUNDING_REACH
        reach = min(reach + 3 * self._drift, _WIDEST_REACH)
        near = sorted((variant for variant, gap in gaps.items() if gap <= reach), key=gaps.__getitem__)
        places = self._likely_places if self._from_table else self._likely_places[:1] + self._page_places
        habits = list(self._habits.plain(list(dict.fromkeys(places))))
        rounds = [replace(habit, any_route=False) for habit in habits], habits
        tries = ((variant, habit) for each in rounds for variant in near for habit in each)
        for variant, habit in self._within(_MISTAKE_EFFORT // (4 if causes or odds else 1), tries):
            note(variant, owed(variant, habit))
        return list(causes.values())

    def _gap(self, value: Held) -> float:
        """How far the value is from the claim, as a share of their size."""
        cells, said = list(value) if isinstance(value, Column) else [value], self._claim.value
        figures = said if isinstance(said, tuple) else self._figures
        if len(cells) != len(figures):
            return inf
        pairs = [(figure, cell) for figure, cell in zip(figures, cells, strict=True) if figure]
        size = max(abs(figure.value) + 10 * figure.unit for figure, _ in pairs)
        gap = max(abs(figure.value - cell) for figure, cell in pairs)
        return float(gap / size) if gap < size else inf

    @cached_property
    def mistakes(self) -> list[Cause]:
        """All the listed mistakes that fit. Failing those, slips in earlier steps."""
        key, said = self._claim.key, self._claim.value
        if isinstance(said, Bound) and not (said.low and said.high):
            return []
        vague = isinstance(said, Bound) or (isinstance(said, Figure) and said.digits < 2)
        is_count = self._methods.role(key) == "fixed"
        unwritten = (
            [key] if vague and not is_count else list(self.unwritten)
        )  # else something would fit by chance
        causes = self.under(
            chain(self._methods.variants("mistake", unwritten), slips.rows_left_out(self._methods, key))
        )
        meant = self.meant()
        if isinstance(said, Figure) and said.digits < _TELLING_DIGITS and not is_count:
            causes = beyond_chance(causes, key, said, meant)
        causes += [Cause(slip) for slip in self._slips_in_figures()]
        if causes or not isinstance(said, Figure) or said.digits < _TELLING_DIGITS:
            return causes
        if not meant or not isinstance(meant.value, Fraction) or self._haste > 1:
            return []
        odds = Odds(said, meant.value)
        causes = self.under(
            slips.earlier(
                self._calculator, unwritten[1:], self._likely_places[0], said.digits > _TELLING_DIGITS
            ),
            odds=odds,
        )
        return [] if odds.exceed(_SLIP_CHANCE) else causes

    def _slips_in_figures(self) -> list[Alternative]:
        said, meant = self._claim.value, self.meant()
        right = self._calculator.exact(self._claim.key) if isinstance(said, Figure) else None
        if isinstance(said, Figure):
            habit = next(self._habits.plain(self._likely_places[:1]))
            rounded = self._steps(habit) if said.digits >= _TELLING_DIGITS else ()
            values = [right, *(step.value for step in chain(self._plain, rounded))]
            distinct = {id(value): value for value in values if isinstance(value, Fraction)}
            return slips.in_figure(said, list(distinct.values()))
        if not isinstance(said, tuple) or not meant or not isinstance(meant.value, Column):
            return []
        pairs = [
            (cell, value)
            for cell, value in zip(said, meant.value, strict=True)
            if cell and not cell.fits(value)
        ]
        each = [slips.in_figure(cell, [value]) for cell, value in pairs if isinstance(value, Fraction)]
        return list(dict.fromkeys(chain(*each))) if all(each) else []


def _identity(value: Held) -> object:
    """A table is read to fewer bits than the right value has, so one value may come in two forms."""
    return id(value) if isinstance(value, Column) else Rounding(10, significant=True).apply(value)


def _is_cut(figure: Figure, step: Step) -> bool:
    return isinstance(step.value, Fraction) and figure.is_cut_from(step.value)
