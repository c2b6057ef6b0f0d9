"""Classes as books print them: 3, 3+, >2, 6 or more, under 10, 10-20, 10 to 20, [10, 20), 10 ≤ x < 20."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from symreg.core.errors import InputError
from symreg.reading.lists import read_items
from symreg.reading.numbers import read_number

_SPELLINGS = {"−": "-", "–": "-", "—": "-", "<=": "≤", ">=": "≥", "⩽": "≤", "⩾": "≥"}
_LOW, _HIGH = (rf"(?P<{end}>-?(?:\d+(?:[.·]\d+)?|\.\d+))" for end in ("low", "high"))
_INFINITY = r"(?:∞|inf(?:inity)?)"
_CURRENCY = re.compile(r"[$£€₹](?=\d)")
# A group named `after` or `before` marks a limit that the class itself leaves out.
_FORMS = [
    re.compile(rf"(?:{form})(?=[\s,;]|$)", re.IGNORECASE)
    for form in (
        rf"(?:\[|(?P<after>\())\s*(?:{_LOW}|-{_INFINITY})\s*[,;]\s*(?:{_HIGH}|{_INFINITY})\s*(?:]|(?P<before>\)))",
        rf"{_LOW}\s*(?:≤|(?P<after><))\s*[a-z]\s*(?:≤|(?P<before><))\s*{_HIGH}",
        rf"{_LOW}\s*(?:≤|(?P<after><))\s*[a-z]",
        rf"-{_INFINITY}(?:-|\s+-\s+|\s*to\s*){_HIGH}",
        rf"{_LOW}(?:-|\s+-\s+|\s*to\s*){_INFINITY}",
        rf"{_LOW}(?:-|\s+-\s+|\s*(?:to|and|but)\s*)(?P<before><\s*|(?:under|below|less than)\s*){_HIGH}",
        rf"{_LOW}(?:-|\s+-\s+|\s*to\s*){_HIGH}",
        rf"{_LOW}(?:\+|-|\s*(?:or|and|&)\s*(?:more|over|above|greater|higher|up))",
        rf"{_HIGH}\s*(?:or|and|&)\s*(?:less|fewer|under|below|lower)",
        rf"(?:(?:[a-z]\s*)?≥|at least|(?P<after>(?:[a-z]\s*)?>|over|above|(?:more|greater) than))\s*{_LOW}",
        rf"(?:(?:[a-z]\s*)?≤|at most|up ?to|(?P<before>(?:[a-z]\s*)?<|under|below|(?:less|fewer) than))\s*{_HIGH}",
        r"(?:[a-z]\s*=\s*)?" + _LOW.replace("low", "value"),
    )
]
_SEPARATORS = re.compile(r"[\s,;]*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")


@dataclass(frozen=True)
class Interval:
    """One class. A single value has `low` equal to `high`, and an open end is None."""

    label: str
    low: Fraction | None
    high: Fraction | None
    without_low: bool = False
    without_high: bool = False

    @property
    def is_open(self) -> bool:
        return self.low is None or self.high is None

    @property
    def is_at_most(self) -> bool:
        """A first class such as ≤10 shows that each class holds its upper limit."""
        return self.low is None and not self.without_high

    @property
    def is_single(self) -> bool:
        return self.low == self.high


def _scan(typed: str, what: str) -> list[Interval] | str:
    """The classes in `typed`, or else the word that is not one."""
    for spelling, plain in _SPELLINGS.items():
        typed = typed.replace(spelling, plain)
    typed = _CURRENCY.sub("", typed)
    if re.search(r"[\s;]", typed.strip()) and not re.search(r"[\[(]", typed):
        typed = _THOUSANDS.sub("", typed)
    found: list[Interval] = []
    position = 0
    while (gap := _SEPARATORS.match(typed, position)) and gap.end() < len(typed):
        matches = [match for form in _FORMS if (match := form.match(typed, gap.end()))]
        if not matches:
            return re.split(r"[\s,;]", typed[gap.end() :], maxsplit=1)[0]
        match = matches[0]
        parts = match.groupdict()
        limits = (parts.get("value") or parts.get(end) for end in ("low", "high"))
        low, high = (None if limit is None else read_number(limit, what) for limit in limits)
        label = re.sub(r"(?<=[\d∞f])-|(?<= )-(?= )", "–", match[0]).replace("-", "−")
        found.append(Interval(label, low, high, bool(parts.get("after")), bool(parts.get("before"))))
        position = match.end()
    return found


def _scan_all(values: object, what: str) -> list[Interval] | str:
    if isinstance(values, str):
        return _scan(values, what)
    found: list[Interval] = []
    for item in read_items(values, what):
        one = _scan(f"{item};", what)
        if isinstance(one, str) or len(one) != 1:
            return item
        found += one
    return found


def are_classes(values: object, what: str) -> bool:
    """Whether these are numbers and ranges, as against names."""
    return not isinstance(_scan_all(values, what), str)


def read_labels(values: object, what: str) -> list[str]:
    """Names of any kind, in which "6 or more" is one name."""
    found = _scan_all(values, what) if isinstance(values, str) else ""
    if isinstance(found, str) or not any(" " in each.label for each in found):
        return read_items(values, what)
    return [each.label for each in found]


def read_classes(values: object, what: str) -> list[Interval]:
    """The classes in the order typed: see `rising_order`. Only the outer two can be open."""
    classes = _scan_all(values, what)
    if isinstance(classes, str):
        raise InputError(
            f"{what}: cannot read {classes!r} as a class. Write classes as 3, 3+, >2, 6 or more, <10 or 10-20."
        )
    if not classes:
        raise InputError(f"{what} is empty.")
    for each in classes:
        if each.low is not None and each.high is not None and each.low > each.high:
            raise InputError(f"{what}: the class {each.label} runs backwards. Put its lower limit first.")
    for below, above in pairwise(rising_order(classes)):
        first, second = classes[below], classes[above]
        if first.label.endswith("–") and second.low is not None:  # 0- 10- 20-
            first = classes[below] = replace(first, high=second.low, without_high=True)
        if _overlap(first, second):
            raise InputError(
                f"{what}: the classes {first.label} and {second.label} overlap or are out of order. "
                "List them in order, each with its own frequency, not a cumulative one."
            )
    return classes


def _overlap(first: Interval, second: Interval) -> bool:
    if first.high is None or second.low is None:
        return True
    shared = first.high == second.low and not (first.without_high or second.without_low)
    return first.high > second.low or (shared and (first.is_single or second.is_single))


def rising_order(classes: Sequence[Interval]) -> list[int]:
    """The positions from the lowest class to the highest. Ranges rise or fall; single values come in any order."""

    def place(index: int) -> tuple[Fraction, int]:
        each = classes[index]
        limits = [limit for limit in (each.low, each.high) if limit is not None]
        return sum(limits, Fraction(0)) / max(len(limits), 1), (each.high is None) - (each.low is None)

    positions = list(range(len(classes)))
    if all(each.is_single and not each.is_open for each in classes):
        return sorted(positions, key=place)
    return positions[::-1] if place(0) > place(-1) else positions


def boundaries(classes: Sequence[Interval], what: str = "--classes") -> list[Fraction]:
    """Where rising classes meet, and the two outer ends: 302-303 and 304-305 meet at 303.5.

    An open class is taken to be as wide as its neighbour.
    """
    if all(each.is_open for each in classes) and len(classes) != 2:
        raise InputError(f"{what}: give at least two classes.")
    pairs = [(first, second, _gap(first, second)) for first, second in pairwise(classes)]
    gaps = [gap for first, second, gap in pairs if gap or not (first.is_open or second.is_open)]
    usual = min(gaps, default=Fraction(0))
    cuts = []
    for first, second, gap in pairs:
        assert first.high is not None
        if gap > usual and not any(each.is_single for each in classes):
            raise InputError(
                f"{what}: there is a gap between {first.label} and {second.label}. "
                "Put in the missing class, with a frequency of 0 if it is empty."
            )
        # Beside classes such as 302-303, <302 ends at 301 and >303 starts at 304.
        shift = 0 if gap else usual * (second.without_low - first.without_high)
        cuts.append(first.high + (gap + shift) / 2)
    low, high = classes[0].low, classes[-1].high
    first_gap, last_gap = (pairs[0][2], pairs[-1][2]) if pairs else (usual, usual)
    edges = [
        *([] if low is None else [low - (first_gap or usual) / 2]),
        *cuts,
        *([] if high is None else [high + (last_gap or usual) / 2]),
    ]
    if len(edges) < 2:
        raise InputError(f"{what}: at least one class needs both of its limits, as 10-20 has.")
    before = [2 * edges[0] - edges[1]] if low is None else []
    return [*before, *edges, *([2 * edges[-1] - edges[-2]] if high is None else [])]


def _gap(first: Interval, second: Interval) -> Fraction:
    assert first.high is not None and second.low is not None
    return second.low - first.high


def midpoints(classes: Sequence[Interval], what: str = "--classes") -> list[Fraction]:
    """The value that stands for each class, in the order given. An open class is as wide as its neighbour."""
    order = rising_order(classes)
    edges = boundaries([classes[i] for i in order], what) if any(each.is_open for each in classes) else []
    rank = {index: place for place, index in enumerate(order)}
    return [
        (edges[rank[index]] + edges[rank[index] + 1]) / 2
        if each.low is None or each.high is None
        else (each.low + each.high) / 2
        for index, each in enumerate(classes)
    ]
