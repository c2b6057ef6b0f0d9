"""The cells of an xlsx, xls or ods workbook, as text."""

import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime

from symreg.core.columns import SHORT_DECIMAL
from symreg.core.errors import InputError
from symreg.reading.names import find_name, listed, meant
from symreg.reading.rows import Row, tidied
from symreg.reading.sources import Content

MOST_UNPACKED = 200_000_000  # bytes
MOST_SHEET_CELLS = 5_000_000

_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)([\s/>][^<]*)")
_REPEATED = re.compile(rb'-repeated="(\d{1,12})')
_THREE_PLACES = re.compile(r"-?[1-9]\d{0,2}\.\d{3}")


def workbook_rows(content: Content, sheet: object) -> tuple[list[Row], str]:
    """The rows of the sheet asked for, or of the first that holds a table, and a note on which that was."""
    from python_calamine import CalamineWorkbook

    with _refusing_damage(content.name):
        if content.data.startswith(b"PK"):
            _check_size(content)
        else:
            _check_cells(content.name, _xls_area(content.data))
        book = CalamineWorkbook.from_filelike(io.BytesIO(content.data))
        names = book.sheet_names
        chosen = ""
        cells: Sequence[Sequence[object]] = []
        for name in names if sheet is None else [_sheet_name(str(sheet), names)]:
            found = book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            is_table = sum(sum(cell != "" for cell in row) > 1 for row in found[:200]) > 1
            if is_table or not cells:
                chosen, cells = name, found
            if is_table:
                break
    rows = [Row(line, list(map(_text, row))) for line, row in enumerate(cells, 1)]
    note = f"The sheet {chosen} is used. The workbook has {listed(names)}: choose one with --sheet."
    return rows, note if sheet is None and len(names) > 1 else ""


def _sheet_name(wanted: str, names: list[str]) -> str:
    numbered = {str(place): name for place, name in enumerate(names, 1)}
    return meant(wanted, names) or numbered.get(wanted) or find_name(wanted, names, "sheet")


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise InputError(
            f"{name} is damaged, has a password, or is not an xlsx, xls or ods workbook. Save it again, or as CSV."
        ) from error


def _text(cell: object) -> str:
    if isinstance(cell, float):
        # A spreadsheet keeps 15 digits, so its 0.1 + 0.2 is 0.3. A fourth place keeps 1.234 from meaning 1234.
        written = f"{cell:.{SHORT_DECIMAL}g}"
        return f"{written}0" if _THREE_PLACES.fullmatch(written) else written
    if isinstance(cell, datetime):
        return cell.isoformat().removesuffix("T00:00:00")
    return str(cell).upper() if isinstance(cell, bool) else tidied(str(cell))


def _check_size(content: Content) -> None:
    """calamine holds every cell of a sheet's rectangle, and aborts the process if memory runs out."""
    too_large = (
        f"{content.name} unpacks to more than the limit of {MOST_UNPACKED // 10**6} MB. Save it as CSV."
    )
    room, parts = MOST_UNPACKED, []
    with zipfile.ZipFile(io.BytesIO(content.data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > room:
            raise InputError(too_large)
        for member in archive.infolist():
            if member.filename.endswith("workbook.bin"):
                raise InputError(f"{content.name} is an xlsb workbook. Save it as xlsx or CSV.")
            member.file_size = MOST_UNPACKED + 1  # the declared size may be false
            with archive.open(member) as file:
                parts.append(file.read(room + 1))
            if (room := room - len(parts[-1])) < 0:
                raise InputError(too_large)
    if _repeated_text(parts) > MOST_UNPACKED:
        raise InputError(too_large)
    _check_cells(content.name, max([sum(map(_ods_area, parts)), *map(_xlsx_area, parts)]))


def _check_cells(name: str, cells: int) -> None:
    if cells > MOST_SHEET_CELLS:
        raise InputError(
            f"A sheet of {name} spans more than the limit of {MOST_SHEET_CELLS:,} cells."
            " Delete any stray cell far from the data, or save it as CSV."
        )


def _repeated_text(parts: list[bytes]) -> int:
    """The size of an xlsx file's shared strings, once each cell has its own copy."""
    sizes = [len(text) for part in parts if b"<sst" in part[:500] for text in part.split(b"</si>")]
    uses = (int(use[1]) for part in parts for use in re.finditer(rb't="s"[^<]*<v>(\d{1,9})<', part))
    return sum(sizes[use] for use in uses if use < len(sizes))


def _xlsx_area(part: bytes) -> int:
    """From A1 to the last row and column. A cell that has only a format, <c r="A1" s="2"/>, does not count."""
    if b"sheetData" not in part:
        return 0
    rows = columns = 0
    for cell in re.finditer(rb"""\sr=["']([A-Z]{1,7})(\d{1,12})["'][^<>]*(?<!/)>""", part):
        rows, columns = max(rows, int(cell[2])), max(columns, int(cell[1], 36))
    letters = [(columns // 36**place) % 36 for place in range(7)]
    return rows * sum((letter - 9) * 26**place for place, letter in enumerate(letters) if letter)


def _xls_area(data: bytes) -> int:
    """By the record in which each sheet declares its last row and column."""
    records = re.findall(rb"(?s)\0\x02\x0e\0..\0\0(..[\0\x01]\0).\0(.[\0\x01])\0\0", data)
    sizes = ([int.from_bytes(size, "little") for size in record] for record in records)
    return max((rows * columns for rows, columns in sizes), default=0)


def _ods_area(part: bytes) -> int:
    """Of all the sheets together. One tag can stand for millions of repeated rows or cells."""
    area = row = column = rows = columns = 0
    for tag in _ODS_TAG.finditer(part):
        times = int(repeated[1]) if (repeated := _REPEATED.search(tag[2])) else 1
        if tag[1] == b"table":
            area, row, rows, columns = area + rows * columns, 0, 0, 0
        elif tag[1] == b"table-row":
            row, column = row + times, 0
        else:
            column += times
            if b"value" in tag[2] or b"formula" in tag[2]:
                rows, columns = row, max(columns, column)
    return area + rows * columns
