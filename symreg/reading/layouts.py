"""Where the table is among a page's rows: what is title, header, data and footnote."""

import re
from dataclasses import dataclass
from itertools import pairwise

from symreg.core.errors import InputError
from symreg.reading.cells import counts_up, is_figure, is_total, is_word, may_be_summary
from symreg.reading.dialects import SPACES
from symreg.reading.numbers import quoted
from symreg.reading.rows import SAMPLE_LINES, Row, usual

_CAPTION = re.compile(
    r"#(?! of| ?$)|[*†]|(?:table|fig(?:ure|\.)) ?\d|(?:source|notes?) ?:|sep=", re.IGNORECASE
)
_UNIT = re.compile(
    r"[(\[<].*[])>]|in .+|[kcmµ]?[mgsLl]|°[CF]?|[%$£€₹-]|h(?:ou)?rs?|mins?|sec|y(?:ea)?rs|days|lbs?|units?"
)
_MOST_ABOVE = 30  # rows


@dataclass(frozen=True)
class Layout:
    header: Row | None
    body: list[Row]
    width: int
    dialect: str | None  # None for a workbook
    ignored: list[Row]  # titles and footnotes
    note: str = ""  # on the sheet chosen, or a guess made

    @property
    def notes(self) -> list[str]:
        notes = [f"Line {row.line:,} is not read as data: {_shown(row)}." for row in self.ignored[:4]]
        if len(notes) > 3:
            notes = [
                f"{len(self.ignored):,} lines are not read as data, the first being {_shown(self.ignored[0])}."
            ]
        return [*filter(None, [self.note]), *notes]

    def short_lines(self, rows: list[Row]) -> list[int]:
        return [row.line for row in rows if len(row.cells) < self.width and not is_total(row.cells[0])]

    def fitted(self, row: Row) -> list[str]:
        """A row's cells, as many as there are columns."""
        cells, width = row.cells, self.width
        if len(cells) == width:
            return cells
        if is_total(cells[0]) and any(cells[width:]) and not any(cells[width + 1 :]):
            return [f"{cells[0]}={cells[1]}", *cells[2 : width + 1]]
        if any(cells[width:]) or (len(cells) < width and self.dialect == SPACES):
            advice = "Put NA where a value is missing, and quotes round a label that has spaces."
            if self.dialect != SPACES:
                advice = f"Put quotes round a cell that has {self.dialect!r} in it."
            raise InputError(
                f"Line {row.line:,} should have {width} cells, but has {len(cells)}: {_shown(row)}. {advice}"
            )
        return (cells + [""] * width)[:width]


def _shown(row: Row) -> str:
    return quoted(" ".join(filter(None, row.cells)))


def _numeric_columns(rows: list[Row]) -> list[int]:
    figures: dict[int, int] = {}  # how far they outnumber the words
    seen = set()
    for row in rows:
        for place, cell in enumerate(row.cells):
            figures[place] = figures.get(place, 0) + is_figure(cell) - is_word(cell)
            if is_figure(cell):
                seen.add(place)
    return [place for place in sorted(seen) if figures[place] >= 0]


class _Shape:
    """What the rows of data are like, judged from the last of a sample so that titles do not count."""

    def __init__(self, rows: list[Row]) -> None:
        sample = rows[:SAMPLE_LINES]
        wide = [row for row in sample if row.filled > 1]
        with_figures = [row for row in wide if any(map(is_figure, row.cells))]
        typical = with_figures if len(with_figures) * 3 > len(wide) else wide
        if len(wide) * 4 < len(sample) or not wide:
            typical = sample
        self.filled = usual(row.filled for row in typical)
        self.width = usual(len(row.cells) for row in typical)
        self.numeric = _numeric_columns(
            [row for row in sample if self.is_substantial(row)][-SAMPLE_LINES // 2 :]
        )
        self.cells = {cell for row in wide for cell in row.cells}
        self.numeric = self.numeric or _numeric_columns(typical if typical is with_figures else [])

    def is_substantial(self, row: Row) -> bool:
        return row.filled >= min(2, self.filled)

    def _under_numbers(self, row: Row) -> list[str]:
        return [row.cells[place] for place in self.numeric if place < len(row.cells)]

    def is_heading(self, row: Row) -> bool:
        return not self.numeric or any(map(is_word, self._under_numbers(row)))

    def is_all_words(self, row: Row) -> bool:
        return self.is_heading(row) and not any(map(is_figure, self._under_numbers(row)))

    def holds_units(self, row: Row) -> bool:
        return bool(self.numeric) and _is_units(row) and (self.is_all_words(row) or set(row.cells) == {"-"})

    def repeats_a_word(self, row: Row) -> bool:
        return len(set(cells := self._under_numbers(row))) == 1 < len(cells)

    def is_title(self, row: Row, dialect: str | None) -> bool:
        words = sum(map(is_word, row.cells))
        if not self.is_substantial(row):
            return bool(words)
        if dialect == SPACES and not 0 <= self.width - len(row.cells) <= 1:
            return words * 2 > row.filled or bool(_CAPTION.match(" ".join(row.cells)))
        return False


def _is_units(row: Row) -> bool:
    return all(_UNIT.fullmatch(cell) for cell in row.cells if cell)


def _header_place(rows: list[Row], shape: _Shape) -> int | None:
    """Among the first rows that are not plainly titles."""
    after_gap = [i for i in range(1, min(len(rows) - 1, 12)) if rows[i].line > rows[i - 1].line + 1]
    double_spaced = len(after_gap) * 2 > min(len(rows), 12) > 3
    if not shape.numeric:
        start = (
            after_gap[0]
            if after_gap and after_gap[0] < 4 and not double_spaced and rows[0].filled < shape.filled
            else 0
        )
        return next((i for i in range(start, len(rows)) if not _CAPTION.match(rows[i].cells[0])), start)
    # Lines such as "Year, 2024" may stand above the header, if a blank line sets them apart.
    start = next((i for i in after_gap if shape.is_all_words(rows[i]) and not _is_units(rows[i])), 0)
    if any(shape.is_all_words(row) and not shape.is_heading(below) for row, below in pairwise(rows[:start])):
        start = 0
    headings = []
    for place in range(start, len(rows) - 1):
        if shape.is_heading(rows[place]):
            headings.append(place)
        elif not _CAPTION.match(" ".join(rows[place].cells)):
            break
    best = [i for i in headings if shape.is_all_words(rows[i])] or headings[:1]
    # Neither units nor a first case of "absent, absent" are the names.
    best = [i for i in best if not _is_units(rows[i]) and not shape.repeats_a_word(rows[i])] or best[:1]
    if len(shape.numeric) >= min(2, shape.filled):
        return best[-1] if best else None
    # With one column of numbers, a second row of words may be data with a stray word in it.
    fullest = max((rows[i].filled for i in best), default=0)
    plain = (
        i for i in best if rows[i].filled == fullest and not re.search(r":|^#|(?: .+){3}", rows[i].cells[0])
    )
    return next(plain, best[-1] if best else None)


def _is_numbered_header(rows: list[Row]) -> bool:
    """A first row such as "Region 2019 2020", or any numbers after an empty corner."""
    first, *rest = rows
    if len(rest) < 2 or not all(row.cells[0] for row in rest[:SAMPLE_LINES]):
        return False
    if not first.cells[0]:
        return is_word(rest[0].cells[0]) or counts_up(first.cells[1:])
    return (
        is_word(first.cells[0])
        and counts_up(first.cells[1:])
        and not counts_up(rest[0].cells[1:], from_anywhere=True)
    )


def _is_footnote(row: Row, above: Row, shape: _Shape, dialect: str | None) -> bool:
    place, first = next((place, cell) for place, cell in enumerate(row.cells) if cell)
    if is_total(first) or may_be_summary(first):
        return False
    in_place = row.line == above.line + 1 and len(row.cells) == shape.width and place not in shape.numeric
    if in_place and row.filled == 1 and (first in shape.cells or re.fullmatch(r"\w[\w-]*(?: \w+)?", first)):
        return False  # a case whose other values are missing
    apart = bool(shape.numeric) and row.line > above.line + 1 and shape.is_all_words(row)
    noted = is_word(first) and bool(_CAPTION.match(" ".join(row.cells))) and shape.is_heading(row)
    return shape.is_title(row, dialect) or apart or (noted and bool(shape.numeric))


def is_comment(row: Row, width: int) -> bool:
    if not row.cells[0].startswith("#") or sum(map(is_word, row.cells)) * 2 <= row.filled:
        return False
    return len(row.cells) != width or (row.cells[0].startswith("# ") and row.filled == 1 < width)


def layout_of(rows: list[Row], dialect: str | None, name: str) -> Layout:
    rows = [row for row in rows if row.filled]
    if not rows:
        raise InputError(f"There is no data in {name}.")
    shape = _Shape(rows)
    ignored = []
    while len(rows) > 1 and _is_footnote(rows[-1], rows[-2], shape, dialect):
        ignored.append(rows.pop())
    top = [row for row in rows[:_MOST_ABOVE] if not shape.is_title(row, dialect)] or rows[:1]
    place = _header_place(top, shape)
    first = rows.index(top[place or 0])
    ignored += rows[:first]
    header, body = (None, rows[first:]) if place is None else (rows[first], rows[first + 1 :])
    if header is None and first and rows[first - 1].cells[:1] == [""] and len(rows[first - 1].cells) == 2:
        header = ignored.pop()  # one name, beside a column of row names
    elif header is None and (_is_numbered_header(body) or _is_short_header(body, dialect)):
        header, body = body[0], body[1:]
    elif header and len(body) > 1 and shape.holds_units(body[0]):
        ignored.append(body.pop(0))
    width = usual(len(row.cells) for row in body[:SAMPLE_LINES]) or len(rows[first].cells)
    note = ""
    if header:
        header, given = _aligned(header, body, width, dialect), header
        width = len(header.cells)
        if header != given and not is_word(body[0].cells[0]):
            note = "The first line is one name short, so the numbers in the first column are read as names of the rows."
    ignored += [row for row in body if is_comment(row, width)]
    body = [row for row in body if not is_comment(row, width)]
    return Layout(header, body, width, dialect, sorted(ignored), note)


def _is_short_header(rows: list[Row], dialect: str | None) -> bool:
    """Numbers over the columns, with nothing over the labels of the rows."""
    first, *rest = rows[:SAMPLE_LINES]
    labelled = all(is_word(row.cells[0]) and len(row.cells) == len(first.cells) + 1 for row in rest)
    return dialect is not None and len(rest) > 1 and labelled and not is_word(first.cells[0])


def _aligned(header: Row, body: list[Row], width: int, dialect: str | None) -> Row:
    """R and many books print nothing over the row names, so that the header is a cell short."""
    sample = [row for row in body[:SAMPLE_LINES] if len(row.cells) == width]
    if len(header.cells) == width - 1 and any(row.cells[-1] for row in sample):
        # With commas, 1,3,5 under x,y may as well be 1 and a decimal 3,5.
        labelled = dialect != "," or all(is_word(row.cells[0]) for row in sample)
        if labelled and len({row.cells[0] for row in sample}) == len(sample):
            return Row(header.line, ["", *header.cells])
    return header
