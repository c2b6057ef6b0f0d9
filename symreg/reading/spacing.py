"""Lines whose cells are only spaces apart, though a label or a heading may have spaces in it."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice

from symreg.reading.cells import is_total, is_word
from symreg.reading.lists import WORD, unquoted
from symreg.reading.numbers import is_number
from symreg.reading.rows import SAMPLE_LINES, Row, tidied, usual

_NUMBERED = re.compile(r"\s*([^\W\d][^\d\t]{0,40}?)(?<! ) (\d+)(?=\s+\S)")
_BOUND = re.compile(r"(?:less|fewer|more|greater) than|under|over|below|above|up ?to", re.IGNORECASE)
_RANGE = re.compile(r"\s*\d+(?:[-–]\d+| to \d+| (?:or|and) (?:more|over|above|older|less|under))(?=\s)")
_CLASS = re.compile(rf"{_RANGE.pattern}|\s*(?:{_BOUND.pattern}) \d+(?=\s)", re.IGNORECASE)
_MODIFIER = re.compile(r"\b(?:Not|No|Did|Very|Strongly|Somewhat) [a-z]")

Span = tuple[int, int]
Cutter = Callable[[str], list[Span]]


def _words(line: str) -> list[Span]:
    return [match.span() for match in WORD.finditer(line)]


def _between_gaps(line: str) -> list[Span]:
    """Cells that are two spaces or a tab apart, and so may hold single spaces."""
    spans = [match.span() for match in re.finditer(r"\S+(?: \S+)*", line)]
    crowded = any(sum(map(is_number, line[start:end].split())) > 1 for start, end in spans)
    return _words(line) if crowded else spans


def _with_one_label(line: str) -> list[Span]:
    """The words before the first number are one label: Strongly agree 12 30."""
    spans = _words(line)
    first = next((i for i, (start, end) in enumerate(spans) if not is_word(line[start:end])), 0)
    return [(spans[0][0], spans[first - 1][1]), *spans[first:]] if first > 1 else spans


def _with_label(end_of: Callable[[str], int]) -> Cutter:
    """The words that start before `end_of` a line are one label."""

    def cut(line: str) -> list[Span]:
        end, spans = end_of(line), _words(line)
        if not (count := sum(start < end for start, _ in spans)):
            return _between_gaps(line) if "  " in line.strip() else _with_one_label(line)
        return [(spans[0][0], spans[count - 1][1]), *spans[count:]]

    return cut


def _end(label: re.Pattern[str], line: str) -> int:
    return match.end() if (match := label.match(line)) else 0


def _labels_with_numbers(lines: list[str]) -> list[Cutter]:
    """Group 1 over Group 2, Under 30 over Over 30, or Fiat 128 in a column that is lined up."""
    labels = [match for line in lines if not is_total(line.split()[0]) and (match := _NUMBERED.match(line))]
    stems, numbers = {label[1] for label in labels}, {label[2] for label in labels}
    every = len(labels) == sum(not is_total(line.split()[0]) for line in lines)
    bounds = [label[2] for label in labels if _BOUND.fullmatch(label[1])]
    if every and len(stems) == 1 < len(numbers) == len(labels):
        return [_with_label(partial(_end, _NUMBERED))]
    if any(map(_RANGE.match, lines)) or len(set(bounds)) == 1 < len(bounds):
        return [_with_label(partial(_end, _CLASS))]
    if all(is_word(line.split()[0]) for line in lines) and sum("  " in line for line in lines) * 2 > len(
        lines
    ):
        begun = max(len(line) - len(line.lstrip()) for line in lines)
        edges = (i for i in range(begun, min(*map(len, lines), 80)) if all(line[i] == " " for line in lines))
        if (edge := next(edges, 0)) and not any("  " in line[:edge].strip() for line in lines):
            return [
                _with_label(lambda line: edge * bool(line[:edge].strip() and line[edge : edge + 1] == " "))
            ]
    return []


def _phrases(line: str) -> list[Span]:
    """Headings one space apart, each of which starts with a capital: Hours studied Height (cm)."""
    spans: list[Span] = []
    for start, end in _words(line):
        continues = spans and (line[start].islower() or line[start] in "([")
        spans.append((spans.pop()[0] if continues else start, end))
    return spans


def _cutter(sample: list[str], width: int) -> tuple[Cutter, int]:
    """The way of cutting lines that gives most of them the same number of cells, and that number."""
    numeric = [line for line in sample if any(map(is_number, line.split()))] or sample
    cutters: list[Cutter] = [_words, _between_gaps]
    if numeric is not sample:
        plain = [_with_one_label, _words] if numeric[0] == sample[0] else [*cutters, _with_one_label]
        cutters = [*_labels_with_numbers(numeric), *plain]
    widths = {cut: width or usual(len(cut(line)) for line in numeric) for cut in cutters}
    best = max(
        cutters, key=lambda cut: (widths[cut] > 1) * sum(len(cut(line)) == widths[cut] for line in sample)
    )
    return best, widths[best]


def spaced_rows(lines: dict[int, str], width: int) -> list[Row]:
    if not (sample := list(islice(lines.values(), SAMPLE_LINES))):
        return []
    cutter, width = _cutter(sample, width)
    spans = {number: cutter(line) for number, line in lines.items()}
    aligned = any("  " in line for line in sample) and not any("\t" in line for line in sample)
    full = [each for each in spans.values() if len(each) == width]
    extents = [(min(a for a, _ in column), max(b for _, b in column)) for column in zip(*full, strict=True)]
    return [
        Row(number, _cells(line, spans[number], width, extents if aligned else []))
        for number, line in lines.items()
    ]


def _cells(line: str, spans: list[Span], width: int, extents: Sequence[Span]) -> list[str]:
    if len(spans) != width:
        others = (_words(line), _with_one_label(line), _between_gaps(line))
        spans = next((other for other in others if len(other) == width), spans)
    # A header may have nothing over the labels of the rows.
    indented = len(spans) == width and line.startswith("  ")
    if not any(map(is_number, line.split())):
        if (len(spans) > width or indented) and len(gaps := _between_gaps(line)) == width - 1 > 1:
            spans = gaps
        elif len(spans) != width or (_MODIFIER.search(line) and "  " not in line):
            headings = (each for each in (_phrases(line), _words(line)) if len(each) > 1)
            spans = next((each for each in headings if width - len(each) in (0, 1)), spans)
    cells = [unquoted(tidied(line[start:end])) for start, end in spans]
    if len(cells) > width and is_total(cells[0]):
        cells = (
            re.sub(r"\s*=\s*", "=", line).split() if "=" in line else [f"{cells[0]}={cells[1]}", *cells[2:]]
        )
    if cells[0] == "#" and len(cells) == width + 1:
        return cells[1:]
    # A short line's cells go to the columns that they stand under.
    under = [
        [i for i, (left, right) in enumerate(extents) if start < right and left < end] for start, end in spans
    ]
    places = {found[0]: cell for found, cell in zip(under, cells, strict=False) if len(found) == 1}
    return [places.get(i, "") for i in range(width)] if len(places) == len(cells) < width else cells
