"""What a student says, tied to the keys of the problem."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

from symreg.core.answers import Answer
from symreg.core.columns import Column
from symreg.core.errors import InputError
from symreg.core.sheets import Domain
from symreg.core.work import Work
from symreg.reading import claims as reading
from symreg.reading.claims import Bound, Cells, Figure, Statement
from symreg.reading.keys import find_key, read_key
from symreg.tutor.checking.lines import coefficients_in, is_line

DECISION = "reject"
_DECISION_NAMES = r"reject(ed)?\s*(h_?[0₀])?|decision|conclusion"
_INTERVAL_NAMES = {"ci": "ci_b1", "pi": "pred", "prediction interval": "pred", "confidence interval": "ci_b1"}
_STATISTICS = ("z", "t", "chi2", "F")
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
    for statement in reading.read_statements(claims):
        for claim in _claims_in(answer, statement):
            earlier = found.get(claim.name)
            if earlier and isinstance(earlier.value, Bound) and isinstance(claim.value, Bound):
                both = Bound(claim.value.low or earlier.value.low, claim.value.high or earlier.value.high)
                found[claim.name] = replace(claim, given=f"{earlier.given} and {claim.given}", value=both)
            elif not earlier or earlier.value != claim.value:
                names = (f"{claim.name} ({count + 1})" for count in range(1, _MOST_TRIES))
                name = next((name for name in (claim.name, *names) if name not in found), None)
                if name is None:
                    raise InputError(f"Give at most {_MOST_TRIES} different figures for {claim.name}.")
                found[name] = replace(claim, name=name)
    return list(found.values())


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
    elif not statement.bound and (limits := _limits(answer, name, said)):
        for place, figure in zip(limits, reading.read_interval(said, name), strict=True):
            yield _claim(answer, place, figure.typed, figure)
    else:
        place = _place(answer, name, said)
        work, key = answer.places[place]
        column = work[key]
        if not isinstance(column, Column):
            value = statement.bound or reading.read_figure(said, name)
            yield _claim(answer, _meant(answer, place, value), said, value)
            return
        cells = () if statement.bound else reading.read_cells(said, name)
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


def _meant(answer: Answer, place: str, value: Figure | Bound) -> str:
    """A name that stands for two things, as `critical` does in a two-tailed χ² test, is the nearer one."""
    work = answer.work
    others = [f"{place}_low", f"unknown_{place}"]
    if (place, answer.based_on) == ("p", "p_G") and not value.fits(work.number("p")):
        return "p_G"
    if not isinstance(value, Figure) or not work.defined(place):
        return place
    if place == "p" and work.defined("p_hat", "estimated") and value.fits(work.number("p_hat")):
        return "p_hat"
    return min([place, *filter(work.defined, others)], key=lambda key: abs(value.value - work.number(key)))


def _by_symbol(answer: Answer, name: str) -> str | None:
    """The one quantity that the solution prints as `name`: beside a and b, A and B are the line's own."""
    quantities = ((place, work.sheet[key]) for place, (work, key) in answer.places.items())
    alike = [place for place, quantity in quantities if quantity.symbol == name and quantity.reported]
    return alike[0] if len(alike) == 1 and name not in answer.places and name.isupper() else None


def _place(answer: Answer, name: str, said: str) -> str:
    """ŷ is the prediction or the fitted values, and E is before or after pooling, by how many figures it has."""
    if "p" not in answer.places and "critical" in answer.places and find_key(name, _STATISTICS):
        return "critical"  # all that a look-up has
    place = _by_symbol(answer, name) or read_key(name, answer.places)
    count = len(said.replace(";", " ").replace(", ", " ").split())
    for other in (f"{place}_unpooled", place.replace("y_hat", "fitted")):
        if other != place and other in answer.places and count > 1:
            work, key = answer.places[other]
            if isinstance(column := work[key], Column) and len(column) == count:
                return other
    return place


def _limits(answer: Answer, name: str, said: str) -> tuple[str, str] | None:
    """The keys of an interval that is named as a whole: ci_b1, pred, or b1 with a ± sign."""
    if find_key(name, answer.places) and "±" not in said[1:]:
        return None
    for stem in (_INTERVAL_NAMES.get(name.casefold(), name), name, f"ci_{name}"):
        low, high = (find_key(f"{stem}_{end}", answer.places) for end in ("low", "high"))
        if low and high:
            return low, high
    return None


def _claim(answer: Answer, place: str, given: str, value: Figure | Bound | Cells) -> Claim:
    work, key = answer.places[place]
    if isinstance(value, Figure) and not value.value and is_p_value(work, key) and work[key] != 0:
        limit = min(value.unit or _ZERO_P, _ZERO_P)
        value = Bound(None, Figure("", limit, None))
    return Claim(place, key, work, given, value)
