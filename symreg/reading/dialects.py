"""Lines of text cut into cells: by a delimiter, by spaces, or as lists such as "x: 1, 2, 3"."""

import csv
import io
import re

from symreg.core.errors import InputError
from symreg.reading.cells import is_figure, is_value, is_word
from symreg.reading.lists import read_items, refuse_doubtful_commas
from symreg.reading.numbers import is_number
from symreg.reading.rows import SAMPLE_LINES, Row, tidied, usual
from symreg.reading.spacing import spaced_rows

SPACES = " "
LISTS = ":"

_RULE = re.compile(r"[\s|:+=_─-╿-]*")
_NAMED_LIST = re.compile(r"\s*(?:([^\d:=][^:=]{0,80}?)(?:[:=]|<-)|([^\W\d]\w{0,80})\s(?=.*,))(.+)")
_OTHER_DELIMITER = re.compile(r'[;\t|]|^"|"$')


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
    if best == "," and len(spaced) * 2 > len(lines) and _commas_are_in_cells(lines):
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


def _commas_are_in_cells(lines: list[str]) -> bool:
    """In numbers, or in labels: Hours, x 1 2 3."""
    if all(
        _several_numbers(" ".join(line.rpartition(", ")[2].split()[-3:])) for line in lines if ", " in line
    ):
        lines = [line.replace(", ", " ", line.count(", ") == 1) for line in lines]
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
        return (
            spaced_rows(lines, width) if dialect == SPACES else [_list(n, line) for n, line in lines.items()]
        )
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
