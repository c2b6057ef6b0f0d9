"""Named columns, from a page of rows or from Python's own containers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from symreg.core.columns import LONG
from symreg.core.errors import InputError
from symreg.reading.cells import is_figure, is_total, is_word, may_be_summary
from symreg.reading.dialects import LISTS
from symreg.reading.fields import Field, cell_of, field_of, text_field
from symreg.reading.layouts import Layout
from symreg.reading.lists import refuse_doubtful_commas, values_of
from symreg.reading.names import folded, listed
from symreg.reading.numbers import as_typed, is_number
from symreg.reading.pages import read_page
from symreg.reading.rows import SAMPLE_LINES

_MOST_VARIABLES_ACROSS = 12
_ELLIPSES = {"", "..", "...", "…", "⋮"}
_ACROSS = "Each row is read as one variable."


@dataclass
class Dataset:
    names: list[str]  # empty for a column of row names that has no heading
    columns: list[Any]  # a `Field`, or an array or series that becomes one when it is first used
    notes: list[str] = field(default_factory=list)
    lines: Sequence[int] | None = None  # where each row is in the file
    listed: bool = False  # each column was written along a line
    semicolons: bool = False  # between cells, as a spreadsheet saves them where the decimal mark is a comma

    def __len__(self) -> int:
        return len(self.columns[0])

    def field(self, place: int) -> Field:
        if not isinstance(self.columns[place], Field):
            self.columns[place] = field_of(self.columns[place], self.names[place])
        found: Field = self.columns[place]
        return found

    def cell(self, place: int, row: int) -> str:
        """Without converting a long column for the sake of one cell."""
        column = self.columns[place]
        if isinstance(column, Field) or len(self) <= LONG or getattr(column, "dtype", None) == "float64":
            return self.field(place).cell(row)
        return cell_of(getattr(column, "iloc", column)[row], self.names[place])

    def first_cells(self, place: int) -> list[str]:
        return [self.cell(place, row) for row in range(min(len(self), SAMPLE_LINES))]

    def where(self, name: str, row: int) -> str:
        if self.listed:
            return f"Value {row + 1:,} of {name}"
        return f"Column {name}, row {row + 1:,}" + (
            f" (line {self.lines[row]:,})" if self.lines is not None else ""
        )


def _heading(cell: str) -> str:
    name = " ".join(cell.split())
    if name.startswith("# ") and name.count(" ") == 1:  # as numpy.savetxt writes it
        return name[2:]
    return "" if name.startswith("Unnamed: ") else name


def _runs_across(header: list[str] | None, rows: list[list[str]]) -> bool:
    """Whether each variable is a row, as in "x 1 2 3" above "y 3 7 5"."""
    page = [header, *rows] if header else rows
    values = len(page[0]) - 1
    if not 1 < len(page) <= _MOST_VARIABLES_ACROSS or values < 2:
        return False
    if not all(is_word(row[0]) for row in rows):
        return not header and len(rows) == 2
    if not header:
        return values >= len(rows) or "y" in [folded(row[0]) for row in rows]
    if len(rows) == 1 or (len(rows) <= 3 and {"x", "y"} <= {folded(row[0]) for row in page}):
        return True
    numeric = not any(is_word(cell) for row in rows for cell in row[1:])
    return numeric and len(rows) <= 3 and values >= len(rows) + 2 and "y" not in map(folded, header)


def _turned(layout: Layout, page: list[list[str]]) -> Dataset:
    page = [list(row) for row in zip(*filter(any, zip(*page, strict=True)), strict=True)]
    named = any(is_word(row[0]) for row in page) and not any(is_number(row[0]) for row in page)
    names = [_heading(row[0].rstrip(":= ")) for row in page] if named else None
    note = _ACROSS if layout.dialect != LISTS else ""
    data = _headed(names, [text_field(row[named:]) for row in page], [*layout.notes, *filter(None, [note])])
    data.listed = True
    return data


def _headed(header: list[str] | None, fields: list[Field], notes: list[str]) -> Dataset:
    """Leaves out spare columns, and names those that have no heading."""
    data = Dataset(header or [""] * len(fields), fields, notes)
    kept, labels = [], []  # the second only label totals, and stay without a name
    for place, name in enumerate(data.names):
        cells = data.first_cells(place) if not name else []
        if name or cells.count("") * 2 < len(cells):
            kept.append(place)
        elif cells and (is_total(last := data.cell(place, len(data) - 1)) or may_be_summary(last)):
            labels.append(place)
        elif any(cells):
            notes.append(f"Column {place + 1} has no heading and few values, and is not used.")
    if not kept:
        raise InputError("The data has no columns. Give one line for each case, under a line of names.")
    row_names = len(kept) > 2 and (header is not None or not any(map(is_figure, data.first_cells(kept[0]))))
    if header is None:
        count = len(kept) - row_names
        made = ["x", "y"][:count] if count <= 2 else [*(f"x{i}" for i in range(1, count)), "y"]
        names = [""] * row_names + made
        notes.append(f"The data has no names for its variables, so they are called {listed(made)}.")
    else:
        names = [header[at] or ("" if row_names and not i else f"column{i + 1}") for i, at in enumerate(kept)]
    named = dict(sorted([*zip(kept, names, strict=True), *((place, "") for place in labels)]))
    return Dataset(list(named.values()), [fields[place] for place in named], notes)


def _from_page(source: object, sheet: object) -> Dataset:
    layout, middle = read_page(source, sheet, in_parts=True)
    header = layout.header and list(map(_heading, layout.header.cells))
    rows = list(map(layout.fitted, layout.body))
    if not rows:
        raise InputError("The data has names but no values. Give one line for each case, under the names.")
    for row in layout.body:
        if row.filled > 1 and set(row.cells) <= _ELLIPSES:
            raise InputError(
                f"Line {row.line:,} stands for rows that are not shown. Give the whole table, or delete the line."
            )
    short = layout.short_lines(layout.body)
    lines: Sequence[int] = [row.line for row in layout.body]
    if middle:
        from symreg.reading.long_text import Cutter

        cut = Cutter(layout, middle)
        fields, lines, short = cut.fields, cut.lines, sorted(short + cut.short_lines)
        layout = replace(layout, ignored=sorted(layout.ignored + cut.comments))
    else:
        page = [header, *rows] if header else rows
        used = [place for place in range(layout.width) if any(row[place] for row in page)]
        trimmed = [[row[place] for place in used] for row in page[: _MOST_VARIABLES_ACROSS + 1]]
        if layout.dialect == LISTS or _runs_across(header and trimmed[0], trimmed[bool(header) :]):
            _refuse_unequal(
                {row.cells[0]: len(row.cells) - 1 for row in layout.body if layout.dialect == LISTS}
            )
            return _turned(layout, page)
        fields = [text_field(column) for column in zip(*rows, strict=True)]
    absent = (
        f"The last cells are absent, and taken as missing, on line{'s' * (len(short) > 1)} {listed(short)}."
    )
    data = _headed(header, fields, layout.notes + [absent] * bool(short))
    data.lines, data.semicolons = lines, layout.dialect == ";"
    if header and header[0] and len(header) > 1 and all(map(is_number, header[1:])):
        data.notes.append(f"The row {listed(header)} is read as the names of the columns, not as data.")
    return data


def _refuse_unequal(lengths: Mapping[str, int]) -> None:
    if len(set(lengths.values())) > 1:
        counts = listed([f"{name} has {length:,} values" for name, length in lengths.items()])
        raise InputError(f"The lists differ in length: {counts}. Put NA where a value is missing.")


def _paired_by_key(lists: Sequence[tuple[object, Any]]) -> list[tuple[object, Any]]:
    keys = dict.fromkeys(key for _, values in lists for key in values)
    return [(name, [values.get(key) for key in keys]) for name, values in lists]


def dataset_of_lists(lists: Sequence[tuple[object, Any]], decimal: str | None = None) -> Dataset:
    if not lists:
        raise InputError("The data has no columns. Give at least one.")
    if all(isinstance(values, Mapping) for _, values in lists):
        lists = _paired_by_key(lists)
    names, columns = [as_typed(name, "A name") for name, _ in lists], []
    for name, (_, values) in zip(names, lists, strict=True):
        refuse_doubtful_commas(values, name, decimal)
        waits = isinstance(values, Field) or (hasattr(values, "dtype") and len(values.shape) == 1)
        columns.append(values if waits else field_of(values, name))
    _refuse_unequal(dict(zip(names, map(len, columns), strict=True)))
    indexes = [values.index for _, values in lists if hasattr(values, "iloc")]
    differ = not all(index.equals(indexes[0]) for index in indexes[1:])
    notes = ["The series are paired by position, though their indexes differ."] * differ
    return Dataset(names, columns, notes, listed=True)


def _from_frame(frame: Any) -> Dataset:
    if hasattr(frame, "get_columns"):  # polars
        columns = [(series.name, series) for series in frame.get_columns()]
    else:
        columns = list(frame.items())
        if type(frame.index).__name__ not in ("RangeIndex", "MultiIndex") or frame.index.name is not None:
            columns.insert(0, ("" if frame.index.name in frame.columns else frame.index.name, frame.index))
    data = dataset_of_lists(columns)
    data.names, data.listed = list(map(_heading, data.names)), False
    return data


def _from_rows(rows: Any) -> Dataset:
    """A list of dicts, a list of rows, or a two-dimensional array."""
    if hasattr(rows, "ndim") and rows.ndim == 2 and rows.dtype.kind in "fiub" and len(rows) > 2:
        return _headed(None, [field_of(column, "The data") for column in rows.T], [])
    rows = rows.tolist() if hasattr(rows, "tolist") else rows
    if isinstance(rows, list | tuple) and rows and all(isinstance(row, Mapping) for row in rows):
        names = dict.fromkeys(name for row in rows for name in row)
        return dataset_of_lists([(name, [row.get(name) for row in rows]) for name in names])
    if not isinstance(rows, list | tuple) or not all(isinstance(row, list | tuple) for row in rows):
        raise InputError(
            "The data must be in columns: give a dict of lists, a data frame, or a list of rows."
        )
    _refuse_unequal({f"row {place}": len(row) for place, row in enumerate(rows, 1)})
    headed = len(rows) > 1 and all(isinstance(cell, str) and not is_number(cell) for cell in rows[0])
    if len(rows) == 2 < len(rows[0]) and not headed:
        return _headed(None, [field_of(row, "The data") for row in rows], [_ACROSS])
    fields = [field_of(column, "The data") for column in zip(*rows[headed:], strict=True)]
    return _headed(list(map(_heading, rows[0])) if headed else None, fields, [])


def read_dataset(data: Any, sheet: object = None, decimal: str | None = None) -> Dataset:
    if isinstance(data, Mapping):
        return dataset_of_lists(list(data.items()), decimal)
    if hasattr(type(data), "collect"):  # a lazy polars frame
        return _from_frame(data.collect())
    data = data.to_frame() if hasattr(type(data), "to_frame") else data  # a series, against its index
    if hasattr(data, "get_columns") or (hasattr(data, "columns") and hasattr(data, "iloc")):
        return _from_frame(data)
    if names := getattr(getattr(data, "dtype", None), "names", None):
        return dataset_of_lists([(name, data[name]) for name in names])
    if isinstance(data, zip):
        return _from_rows(values_of(data, "The data"))
    if isinstance(data, list | tuple) or hasattr(data, "dtype"):
        return _from_rows(data)
    return _from_page(data, sheet)
