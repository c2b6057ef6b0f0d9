"""A file or pasted text as a page of rows, with the table found on it."""

import re
from dataclasses import dataclass, replace

from symreg.core.errors import InputError
from symreg.reading.dialects import LISTS, dialect_of, split_rows, with_plain_line_ends
from symreg.reading.layouts import Layout, layout_of
from symreg.reading.lists import read_items
from symreg.reading.rows import Row
from symreg.reading.sources import Content, content_of, decoded

MOST_COLUMNS = 20_000
MOST_CELLS = 200_000_000

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_POINTS = re.compile(
    r"[\s{\[]*+(?:\([^()\n]{3,80}+\)(?:[\s,;]|and)*+){2,}+[\s.}\]]*+"
)  # (1, 2), (2, 5) and (3, 6)
_SPARE = ",;\t \r\n"
_BYTES_PER_CELL, _BYTES_PER_WORKBOOK = 40, 100_000
_END_LINES = 300  # at each end of a long text: enough to see its titles, header, totals and footnotes


@dataclass(frozen=True)
class Middle:
    """The lines of a long text that are not yet cut into cells."""

    text: str
    start: int
    end: int
    line_end: str
    first_line: int


def record_end(text: str, start: int, at: int, line_end: str) -> int:
    """Just past the first line end from `at` that is not inside quotes, counting from a row's `start`."""
    end = first = text.find(line_end, at) + 1 or len(text)
    quotes = text.count('"', start, end) if text.find('"', start, end) >= 0 else 0
    for _ in range(_END_LINES):
        if quotes % 2 == 0:
            return end
        start, end = end, text.find(line_end, end) + 1 or len(text)
        quotes += text.count('"', start, end)
    return first  # a lone quote, as in 5" nails


def _middle(text: str) -> Middle | None:
    line_end = "\n" if "\n" in text else "\r"
    start, end = 0, len(text)
    for _ in range(_END_LINES):
        start, end = text.find(line_end, start) + 1, text.rfind(line_end, 0, max(end, 0))
        if not 0 < start < end:
            return None
    start = record_end(text, 0, start, line_end)
    end = record_end(text, start, max(start, end), line_end)
    return Middle(text, start, end, line_end, with_plain_line_ends(text[:start]).count("\n") + 1)


def text_layout(text: str, name: str, middle: Middle | None = None) -> Layout:
    head = with_plain_line_ends(text[: middle.start] if middle else text)
    if any(
        len(line) > 2 * MOST_COLUMNS and len(re.findall(r"[,;|]|\s+", line)) > 2 * MOST_COLUMNS
        for line in head.split("\n")
    ):
        raise InputError(
            f"{name} has more than the limit of {MOST_COLUMNS:,} columns. Put each case on a line."
        )
    dialect = dialect_of(head)
    if dialect == LISTS and (middle or head.count("\n") > _END_LINES // 2):
        head, middle = re.sub(r"\n\s*", "\n", with_plain_line_ends(text)), None
    rows: list[Row] = split_rows(head, dialect)
    if middle:
        line = middle.first_line + text.count(middle.line_end, middle.start, middle.end)
        rows += split_rows(with_plain_line_ends(text[middle.end :]), dialect, line)
    layout = layout_of(rows, dialect, name)
    if layout.width * (layout.body[-1].line if layout.body else 0) > MOST_CELLS:
        raise InputError(f"{name} has more than the limit of {MOST_CELLS:,} cells. Use part of it.")
    return layout


def read_page(source: object, sheet: object, in_parts: bool = False) -> tuple[Layout, Middle | None]:
    """With `in_parts`, a long text's layout has only its first and last rows, and the rest is the `Middle`."""
    content = content_of(source)
    name = content.name
    if content.data.startswith(_WORKBOOKS):
        from symreg.reading.workbooks import workbook_rows

        rows, note = workbook_rows(content, sheet)
        layout = layout_of(rows, None, name)
        return replace(layout, note=note), None
    if sheet is not None:
        raise InputError(f"--sheet chooses a sheet of a workbook, but {name} is text. Leave it out.")
    text, note = decoded(content)
    if _POINTS.fullmatch(text):
        text = "".join(
            "\t".join(read_items(point, "A point")) + "\n" for point in re.findall(r"\((.*?)\)", text)
        )
    if not text[-_END_LINES:].strip(_SPARE):  # a spreadsheet's empty rows would hide the table's last ones
        text = text[: text.find("\n", len(text.rstrip(_SPARE))) + 1 or len(text)]
    middle = _middle(text) if in_parts else None
    layout = text_layout(text, name, middle)
    return replace(layout, note=f"{note} {layout.note}".strip()), middle


def raw_rows(source: Content, most_cells: int) -> list[list[str]] | None:
    """The cells as typed, for a grid to show: joined by tabs, they read as the source does.

    None if there are too many, or if tabs could not stand for the source.
    """
    if len(source.data) > _BYTES_PER_CELL * most_cells + _BYTES_PER_WORKBOOK:
        return None
    layout, _ = read_page(source, None)
    table = [*filter(None, [layout.header]), *layout.body]
    if layout.note or len(table) * layout.width > most_cells:
        return None
    if any(len(row.cells) < layout.width for row in table):
        return None
    above = [row for row in layout.ignored if row.line < table[-1].line]
    titles = [[" ".join(filter(None, row.cells))] for row in layout.ignored]
    page = [*titles[: len(above)], *map(layout.fitted, table), *titles[len(above) :]]
    return None if any(re.search(r'[\t\n]|^"', cell) for row in page for cell in row) else page
