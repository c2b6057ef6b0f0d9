"""What a student says, tied to the keys of the problem."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import chain
from math import inf

from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.numbers import Number
from symreg.core.sheets import Domain
from symreg.core.work import Work
from symreg.reading import claims as reading
from symreg.reading.claims import Bound, Cells, Figure, Statement
from symreg.reading.keys import find_key, read_key
from symreg.tutor.checking.lines import coefficients_in, is_line
from symreg.tutor.checking.shorthand import STATISTICS, spelled_out

DECISION = "reject"
_DECISION_NAMES = r"reject(ed)?\s*(h_?[0₀])?|decision|conclusion"
# The intervals that a name may stand for, and likewise the single figures. The nearest is meant.
_INTERVALS = {
    r"(\d+ ?% ?)?(c\.?i\.?|confidence interval|interval)": "ci_b1 mean ci_b0 ci_b ci_variance ci_sd ci_r",
    r"(\d+ ?% ?)?(p\.?i\.?|prediction interval)": "pred",
    r"y|ŷ|y_?hat": "pred mean",
    r"σ²|σ\^?2|sigma\^?2": "ci_variance",
    r"σ|sigma": "ci_sd",
}
_RIVALS = {
    r"(critical|table|tabulated|tabular)( value)?|crit|cv": "critical t_critical r_critical F_critical critical_low",
    r"se|s\.e\.?|standard error": "s se_b1",
    r"t\*": "t_critical t_b1 t_r",
    r"c": "b2 b0",
}
_MOST_TRIES = 4
_ZERO_P = Fraction(1, 100)  # p = 0 says no less than p = 0.00 does


@dataclass(frozen=True)
class Claim:
    name: str  # its key among the answer's places, unless an earlier claim has taken that
    key: str  # on its own sheet
    work: Work
    given: str
    value: Figure | Bound | Cells | bool


def read_claims(answer: Answer, claims: object) -> list[Claim]:
    found: dict[str, Claim] = {}
    statements = (spelled_out(answer, each) for each in reading.read_statements(claims))
    for statement in chain.from_iterable(statements):
        for claim in _claims_in(answer, statement):
            earlier = found.get(claim.name)
            if earlier and isinstance(earlier.value, Bound) and isinstance(claim.value, Bound):
                both = Bound(claim.value.low or earlier.value.low, claim.value.high or earlier.value.high)
                found[claim.name] = replace(claim, given=f"{earlier.given} and {claim.given}", value=both)
            elif earlier and (cells := _joined(earlier.value, claim.value)):
                given = " ".join(cell.typed if cell else "_" for cell in cells)
                found[claim.name] = replace(claim, given=given, value=cells)
            elif not earlier or earlier.value != claim.value:
                names = (f"{claim.name} ({count + 1})" for count in range(1, _MOST_TRIES))
                name = next((name for name in (claim.name, *names) if name not in found), None)
                if name is None:
                    raise InputError(f"Give at most {_MOST_TRIES} different figures for {claim.name}.")
                found[name] = replace(claim, name=name)
    return list(found.values())


def _joined(first: object, second: object) -> Cells:
    """Two parts of one column, where no cell is in both."""
    if (
        not isinstance(first, tuple)
        or not isinstance(second, tuple)
        or any(map(all, zip(first, second, strict=True)))
    ):
        return ()
    return tuple(one or other for one, other in zip(first, second, strict=True))


def is_p_value(work: Work, key: str) -> bool:
    return work.sheet[key].domain is Domain.UNIT and "p-value" in work.sheet[key].meaning


def _claims_in(answer: Answer, statement: Statement) -> Iterator[Claim]:
    name, said = statement.name, statement.said
    if re.fullmatch(_DECISION_NAMES, name.casefold()):
        if answer.based_on is None:
            raise InputError("This problem has no single test, so there is no decision to mark.")
        yield Claim(DECISION, DECISION, answer.work, said, reading.read_decision(said))
    elif not statement.bound and is_line(answer, name, said):
        for place, figure in _in_their_variables(answer, coefficients_in(answer, name, said)).items():
            yield _claim(answer, place, figure.typed, figure)
    elif limits := _limits(answer, statement):
        for place, figure in limits:
            yield _claim(answer, place, figure.typed, figure)
    else:
        place = _place(answer, name, said)
        work, key = answer.places[place]
        column = work[key]
        if not isinstance(column, Column):
            value = statement.bound or reading.read_figure(said, name)
            yield _claim(answer, _meant(answer, name, place, value), said, value)
            return
        cells = () if statement.bound else reading.read_cells(said, name)
        if len(cells) == 1 and len(set(column)) == 1:  # equal shares have one expected count
            cells *= len(column)
        if len(cells) != len(column) or not any(cells):
            raise InputError(
                f"{place} is a column of {len(column):,} figures, and you gave {sum(map(bool, cells))}. "
                "List them in order, a table row by row, with _ for any that you leave out."
            )
        yield _claim(answer, place, said, cells)


def _in_their_variables(answer: Answer, line: dict[str, Figure]) -> dict[str, Figure]:
    """A line with the decoded intercept is the decoded line."""
    work = answer.work
    if line.keys() == {"b0", "b1"} and work.defined("b0", "b0_decoded", "b1_decoded"):
        coded, decoded = (abs(line["b0"].value - work.number(key)) for key in ("b0", "b0_decoded"))
        if decoded < coded:
            return {f"{key}_decoded": figure for key, figure in line.items()}
    return line


def _stood_for(table: dict[str, str], name: str) -> list[str]:
    return next((keys.split() for names, keys in table.items() if re.fullmatch(names, name.casefold())), [])


def _rivals(answer: Answer, name: str) -> list[str]:
    keys = [key for key in _stood_for(_RIVALS, name) if answer.work.defined(key)]
    return keys[:1] if name == "c" else keys  # the third of a, b and c, or else the intercept of y = mx + c


def _meant(answer: Answer, name: str, place: str, value: Figure | Bound) -> str:
    """A name that stands for two things, as `critical` does in a two-tailed χ² test, is the nearer one."""
    work = answer.work
    others = [f"{place}_low", f"unknown_{place}", *_rivals(answer, name)]
    if (place, answer.based_on) == ("p", "p_G") and not value.fits(work.number("p")):
        return "p_G"
    if not isinstance(value, Figure) or not work.defined(place):
        return place
    if place == "p" and work.defined("p_hat", "estimated") and value.fits(work.number("p_hat")):
        return "p_hat"
    return min([place, *filter(work.defined, others)], key=lambda key: abs(value.value - work.number(key)))


def _place(answer: Answer, name: str, said: str) -> str:
    """ŷ is the prediction or the fitted values, and E is before or after pooling, by how many figures it has."""
    if "p" not in answer.places and "critical" in answer.places and find_key(name, STATISTICS):
        return "critical"  # all that a look-up has
    printed = f"param_{name}" if f"param_{name}" in answer.places else answer.place_printed_as(name)
    rival = None if find_key(name, answer.places) else next(iter(_rivals(answer, name)), None)
    place = printed or rival or read_key(name, answer.places)
    count = len(re.split(r"[\s;,]+", said))
    if name == "y" and count == 1 and "y_hat" in answer.places:
        return "y_hat"
    for other in (f"{place}_unpooled", place.replace("y_hat", "fitted")):
        if other != place and other in answer.places and count > 1:
            work, key = answer.places[other]
            if isinstance(column := work[key], Column) and len(column) == count:
                return other
    return place


def _limits(answer: Answer, statement: Statement) -> list[tuple[str, Figure]]:
    """An interval that is given as a whole: ci=(3.66, 6.34), b1 = 5 ± 1.34, or 3.66 < b1 < 6.34."""
    name, said, bound = statement.name, statement.said, statement.bound
    key = find_key(name, answer.places)
    paired = "±" in said[1:] or re.fullmatch(r"[(\[][^,;]+[,;][^,;]+[)\]]|\S+ to \S+", said)
    if not ((bound.low and bound.high) if bound else paired or not key):
        return []
    stems = (*_stood_for(_INTERVALS, name), name, f"ci_{key or name}")
    pairs = [[find_key(f"{stem}_{end}", answer.places) for end in ("low", "high")] for stem in stems]
    places = [(low, high) for low, high in pairs if low and high]
    if key == "critical" and "critical_low" in answer.places:
        places = [("critical_low", key)]
    if not places:
        return []
    figures = (
        (bound.low, bound.high) if bound and bound.low and bound.high else reading.read_interval(said, name)
    )

    def gap(pair: tuple[str, str]) -> Number | float:
        found = [answer.places[place] for place in pair]
        if not all(work.defined(own) for work, own in found):
            return inf
        low, high = (work.number(own) for work, own in found)
        return abs(low - figures[0].value) + abs(high - figures[1].value)

    return list(zip(min(places, key=gap), figures, strict=True))


def _claim(answer: Answer, place: str, given: str, value: Figure | Bound | Cells) -> Claim:
    work, key = answer.places[place]
    if isinstance(value, Figure) and not value.value and is_p_value(work, key) and work[key] != 0:
        limit = min(value.unit or _ZERO_P, _ZERO_P)
        value = Bound(None, Figure("", limit, None))
    return Claim(place, key, work, given, value)
