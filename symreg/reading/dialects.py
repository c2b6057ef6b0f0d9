"""Lines of text cut into cells: by a delimiter, by spaces, or as lists such as "x: 1, 2, 3"."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from symreg.core.errors import InputError
from symreg.reading.cells import counts_up, is_figure, is_total, is_value, is_word
from symreg.reading.lists import WORD, read_items, refuse_doubtful_commas, unquoted
from symreg.reading.numbers import is_number

SPACES = " "
LISTS = ":"
SAMPLE_LINES = 200

_RULE = re.compile(r"[\s|:+=_─-╿-]*")
_NAMED_LIST = re.compile(r"\s*(?:([^\d:=][^:=]{0,80})[:=]|([^\W\d]\w{0,80})\s(?=.*,))(.+)")
_OTHER_DELIMITER = re.compile(r'[;\t|]|^"|"$')

Span = tuple[int, int]


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def tidied(cell: str) -> str:
    return cell.strip() if cell.isascii() else cell.replace("\ufeff", "").replace("\u200b", "").strip()


def usual(sizes: Iterable[int]) -> int:
    """The commonest size, or the largest of the commonest."""
    return max(((times, size) for size, times in Counter(sizes).items()), default=(0, 0))[1]


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _is_rule(line: str) -> bool:
    """A line drawn across a table, as against a row of dashes that stand for zeros."""
    return bool(_RULE.fullmatch(line) and re.search(r"[-=_─━═]{3}|\|:?-+:?\||:-|-:|^\s*--\s*\||^-\|-", line))


def dialect_of(text: str) -> str:
    """A delimiter, SPACES or LISTS. csv.Sniffer is misled by titles and by decimal commas."""
    sample = [line for line in text.split("\n", SAMPLE_LINES)[:SAMPLE_LINES] if line.strip()]
    lines = [line.replace("│", "|") for line in sample if not _is_rule(line)]
    if _are_lists(lines):
        return LISTS
    scores = {delimiter: _fit(lines, delimiter) for delimiter in "\t;|,"}
    best = max(scores, key=scores.__getitem__)
    spaced = [line for line in lines if len(line.split()) > 1]
    words = usual(len(line.split()) for line in spaced)
    regular = sum(len(line.split()) == words for line in spaced)
    if scores[best][1] * 2 < regular or not scores[best][1]:
        return SPACES if len(spaced) * 2 > len(lines) and _is_spaced_table(lines) else best
    if best == "\t" and _tabs_only_align(lines):
        return SPACES
    if best == "," and len(spaced) * 2 > len(lines) and _commas_are_in_numbers(lines):
        return SPACES
    return best


def _fit(lines: list[str], delimiter: str) -> tuple[int, int]:
    """How many lines the delimiter cuts into the usual number of cells: cleanly, and at all."""
    try:
        rows = [row for row in csv.reader(lines, delimiter=delimiter, skipinitialspace=True) if len(row) > 1]
    except csv.Error:
        return 0, 0
    width = usual(map(len, rows))
    rows = [row for row in rows if len(row) == width]
    return sum(not any(_OTHER_DELIMITER.search(cell.strip()) for cell in row) for row in rows), len(rows)


def _is_spaced_table(lines: list[str]) -> bool:
    """As against one column of labels that have spaces in them."""
    words = [line.split() for line in lines]
    if sum(is_figure(each[-1]) for each in words) * 3 > len(words):
        return True
    return len(set(map(len, words[1:]))) == 1 or all(re.search(r"\S  +\S|\t", line) for line in lines[1:])


def _several_numbers(cell: str) -> bool:
    return sum(map(is_number, cell.split())) > 1 and all(map(is_value, cell.split())) and not is_number(cell)


def _tabs_only_align(lines: list[str]) -> bool:
    """Typed tables mix tabs with spaces, or double them to line up. Saved ones have a tab for each cell."""
    rows = [line.split("\t") for line in lines if any(map(is_number, line.split()))]
    if sum(any(map(_several_numbers, row)) for row in rows) * 2 >= max(len(rows), 1):
        return True
    rows = [line.rstrip().split("\t") for line in lines if "\t" in line.strip()]
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    return len(set(filled)) == 1 and len(set(map(len, rows))) > 1


def _commas_are_in_numbers(lines: list[str]) -> bool:
    width = usual(line.count(",") for line in lines if "," in line)
    words = [word for line in lines if line.count(",") == width for word in line.split() if "," in word]
    return all(map(is_number, words))


def _are_lists(lines: list[str]) -> bool:
    matches = [_NAMED_LIST.fullmatch(line) for line in lines if len(lines) <= 20]
    named = {match[1] or match[2]: match[3] for match in matches if match}
    if not 1 < len(named) == len(lines):
        return False
    lists = [read_items(values, name) for name, values in named.items()]
    return all(len(items) > 2 and sum(map(is_word, items)) * 2 < len(items) for items in lists)


def split_rows(text: str, dialect: str, first_line: int = 1, width: int = 0) -> list[Row]:
    """Every row that has something in it. `width` is the number of columns, where it is known already."""
    if dialect in (SPACES, LISTS):
        lines = {
            n: line
            for n, line in enumerate(text.split("\n"), first_line)
            if line.strip() and not _is_rule(line)
        }
        return _spaced(lines, width) if dialect == SPACES else [_list(n, line) for n, line in lines.items()]
    if dialect == "|":
        lines_kept = ("" if _is_rule(line) else line for line in text.replace("│", "|").split("\n"))
        text = re.sub(r"\*\*([^*|\n]+)\*\*", r"\1", "\n".join(lines_kept))
    if '" ' in text:
        text = re.sub(rf'(?<!")" +(?={re.escape(dialect)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(io.StringIO(text), delimiter=dialect, skipinitialspace=True, strict=True)
    rows, line = [], first_line
    try:
        for cells in reader:
            rows.append(Row(line, list(map(tidied, cells))))
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(
            f'Line {line:,} cannot be read ({error}). Check that each " which opens a cell also closes it.'
        ) from None
    return [row for row in rows if row.filled > 1 or (row.filled and not _is_rule("".join(row.cells)))]


def _list(number: int, line: str) -> Row:
    match = _NAMED_LIST.fullmatch(line)
    assert match
    name = (match[1] or match[2]).strip()
    refuse_doubtful_commas(match[3], name, None)
    return Row(number, [name, *read_items(match[3], name)])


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


def _cutter(sample: list[str], width: int) -> tuple[Callable[[str], list[Span]], int]:
    """The way of cutting lines that gives most of them the same number of cells, and that number."""
    numeric = [line for line in sample if any(map(is_number, line.split()))] or sample
    cutters = (
        [_with_one_label, _words] if numeric[0] == sample[0] else [_words, _between_gaps, _with_one_label]
    )
    # "Group 1  30" over "Group 2  15" has labels, but "x 1  30" over "y 2  15" has two values in each row.
    labels = [line[slice(*_between_gaps(line)[0])].split() for line in numeric]
    if len({label[0] for label in labels}) == 1 and counts_up([label[-1] for label in labels]):
        cutters = [_between_gaps]
    if numeric is sample:
        cutters = [_words, _between_gaps]
    widths = {cut: width or usual(len(cut(line)) for line in numeric) for cut in cutters}
    best = max(
        cutters, key=lambda cut: (widths[cut] > 1) * sum(len(cut(line)) == widths[cut] for line in sample)
    )
    return best, widths[best]


def _spaced(lines: dict[int, str], width: int) -> list[Row]:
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
    if (len(spans) > width or indented) and not any(map(is_number, line.split())):
        spans = gaps if len(gaps := _between_gaps(line)) == width - 1 > 1 else spans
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
