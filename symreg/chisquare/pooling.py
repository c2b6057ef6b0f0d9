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


def read_merges(typed: object, labels: Sequence[str], what: str) -> list[int]:
    """ "Heavy+Regular, 3+4": each name is a label, or else a position counted from 1."""
    parts = re.split(r"[,;\n]", typed) if isinstance(typed, str) else typed
    if not isinstance(parts, list | tuple):
        raise InputError(f'{what}: write the names or positions to join with +, as in "1+2, 3+4".')
    if all(isinstance(part, int) for part in parts):
        parts = [parts]
    runs = []
    for part in filter(None, parts):
        names = part if isinstance(part, list | tuple) else re.split(r"\+(?!\s*(?:\+|$))", str(part))
        runs.append([_position(str(name).strip(), labels, what) for name in names])
        if len(names) < 2:
            raise InputError(f'{what}: join two or more names or positions with +, as in "1+2".')
    named = [index for run in runs for index in run]
    if repeated := [index for index in named if named.count(index) > 1]:
        raise InputError(f"{what}: {labels[repeated[0]]} is named twice.")
    return _grouping(runs, len(labels))


def _position(name: str, labels: Sequence[str], what: str) -> int:
    for spelling in (str, lambda label: label.casefold().replace("–", "-").replace("−", "-")):
        if spelling(name) in (spelled := list(map(spelling, labels))):
            return spelled.index(spelling(name))
    if re.fullmatch(r"[0-9]{1,6}", name) and 1 <= int(name) <= len(labels):
        return int(name) - 1
    raise InputError(f"{what}: there is no {name!r}. Use a position from 1, or one of {', '.join(labels)}.")
