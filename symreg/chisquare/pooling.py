"""Joining classes, rows or columns. A grouping gives each one the number of the group that it joins."""

import re
from collections.abc import Sequence
from fractions import Fraction

from symreg.chisquare.conditions import ENOUGH_EXPECTED, MOST_SMALL
from symreg.core.errors import InputError
from symreg.core.numbers import Number


def pool_inward(expected: Sequence[Number]) -> list[int]:
    """Neighbours are joined, from each end towards the largest class, until every group has enough."""
    most = max(expected)
    peaks = [index for index, cell in enumerate(expected) if cell == most]
    peak = peaks[len(peaks) // 2]

    def size(run: list[int]) -> Number:
        return sum((expected[index] for index in run), Fraction(0))

    sides: list[list[list[int]]] = []
    middle = [peak]
    for side in (range(peak), range(len(expected) - 1, peak, -1)):
        runs: list[list[int]] = [[]]
        gathered: Number = Fraction(0)
        for index in side:
            runs[-1].append(index)
            gathered += expected[index]
            if gathered >= ENOUGH_EXPECTED:
                runs.append([])
                gathered = Fraction(0)
        middle += runs.pop()
        sides.append(runs)
    if size(middle) < ENOUGH_EXPECTED and any(sides):
        middle += min(filter(None, sides), key=lambda runs: size(runs[-1])).pop()
    return _grouping([*sides[0], middle, *sides[1]], len(expected))


def pool_leniently(expected: Sequence[Number]) -> list[int]:
    """Another course's rule: the smallest class joins its smaller neighbour until at most 20% are below 5."""
    sizes, runs = list(expected), [[index] for index in range(len(expected))]
    while len(sizes) > 1 and sum(size < ENOUGH_EXPECTED for size in sizes) > MOST_SMALL * len(sizes):
        least = sizes.index(min(sizes))
        neighbours = [index for index in (least - 1, least + 1) if 0 <= index < len(sizes)]
        first = min(least, min(neighbours, key=lambda index: sizes[index]))
        sizes[first] += sizes.pop(first + 1)
        runs[first] += runs.pop(first + 1)
    return _grouping(runs, len(expected))


def _grouping(runs: Sequence[Sequence[int]], length: int) -> list[int]:
    """Groups are numbered as they first appear. Whatever is in no run stays alone."""
    leader = {index: min(run) for run in runs for index in run}
    numbers: dict[int, int] = {}
    return [numbers.setdefault(leader.get(index, index), len(numbers)) for index in range(length)]


def members(groups: Sequence[int]) -> list[list[int]]:
    found: dict[int, list[int]] = {}
    for index, group in enumerate(groups):
        found.setdefault(group, []).append(index)
    return list(found.values())


def joined(labels: Sequence[str], groups: Sequence[int]) -> list[str]:
    return [" or ".join(labels[index] for index in run) for run in members(groups)]


def read_merges(typed: object, labels: Sequence[str], what: str, earlier: Sequence[str] = ()) -> list[int]:
    """ "Heavy+Regular, 3+4": each name is a label (as it is, or was `earlier`), or else a position counted from 1."""
    parts = re.split(r"[,;\n]", typed) if isinstance(typed, str) else typed
    if not isinstance(parts, list | tuple):
        raise InputError(f'{what}: write the names or positions to join with +, as in "1+2, 3+4".')
    if all(isinstance(part, int) for part in parts):
        parts = [parts]
    groups = []
    for part in filter(None, parts):
        names = part if isinstance(part, list | tuple) else re.split(r"\+(?!\s*(?:\+|$))", str(part))
        groups.append([str(name).strip() for name in names])
        if len(names) < 2:
            raise InputError(f'{what}: join two or more names or positions with +, as in "1+2".')
    places = {name: _labelled(name, labels, earlier) for group in groups for name in group}
    numbers = [name for name in places if re.fullmatch(r"[0-9]{1,6}", name)]
    # Numbers are all labels or all positions: among the classes 0 to 5, the 5 of "5+6" is the fifth.
    if any(places[name] is None for name in numbers):
        places |= {name: int(name) - 1 if 1 <= int(name) <= len(labels) else None for name in numbers}
    found = {name: place for name, place in places.items() if place is not None}
    if unknown := [name for name in places if name not in found]:
        raise InputError(
            f"{what}: cannot place {unknown[0]!r}. Use positions from 1, or the names {', '.join(labels)}."
        )
    runs = [[found[name] for name in group] for group in groups]
    named = [index for run in runs for index in run]
    if repeated := [index for index in named if named.count(index) > 1]:
        raise InputError(f"{what}: {labels[repeated[0]]} is named twice.")
    return _grouping(runs, len(labels))


def _labelled(name: str, *label_lists: Sequence[str]) -> int | None:
    def loosely(label: str) -> str:
        label = label.casefold().replace("–", "-").replace("−", "-")
        return re.sub(r"(?<=\d)(?:\+| or (?:more|fewer|less))$|^[≤≥]\s*", "", label)

    for spelling in (str, loosely):
        for labels in label_lists:
            if spelling(name) in (spelled := list(map(spelling, labels))):
                return spelled.index(spelling(name))
    return None
