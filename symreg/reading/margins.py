"""The totals round a table of counts."""

from collections.abc import Iterator
from dataclasses import dataclass

from symreg.reading.cells import is_total, may_be_total

Counts = list[list[int | None]]  # None for an empty cell


def _sum(counts: list[int | None]) -> int:
    return sum(filter(None, counts))


def _turned(counts: Counts) -> Counts:
    return list(map(list, zip(*counts, strict=True)))


def _ends_in_sums(counts: Counts) -> bool:
    """Whether each row's last count is the sum of at least two before it."""
    return (
        len(counts[0]) > 2
        and all(_sum(row[:-1]) == _sum(row[-1:]) for row in counts)
        and any(map(_sum, counts))
    )


def _labelled_totals(labels: list[str] | None) -> list[int]:
    """Beside just one other label, Total is a category, as against Partial."""
    places = [place for place, label in enumerate(labels or []) if is_total(label)]
    return places if labels and len(labels) - len(places) > 1 else []


@dataclass
class Margins:
    counts: Counts
    rows: list[str] | None
    columns: list[str] | None

    def removed(self) -> list[str]:
        """Takes the totals out, and says what was done and which of them are wrong."""
        rows, columns = _labelled_totals(self.rows), _labelled_totals(self.columns)
        across, down = _ends_in_sums(self.counts), _ends_in_sums(_turned(self.counts))
        row_hint, column_hint = (bool(each and may_be_total(each[-1])) for each in (self.rows, self.columns))
        # All over both the last row and the last column is a label, even if some of its figures are wrong.
        both = row_hint and column_hint and min(len(self.counts), len(self.counts[0])) > 2
        both = both and any(_ends_in_sums([line]) for line in (*self.counts, *_turned(self.counts)))
        if not columns and (both or (across and (down or rows or column_hint))):
            columns = [len(self.counts[0]) - 1]
        if not rows and (both or (down and (columns or row_hint))):
            rows = [len(self.counts) - 1]
        if not rows and not columns:
            part = "column" if across else "row"
            note = f"The last {part} equals the sum of the others, but is used as counts. If it is a total, remove it."
            return [note] if across or down else []
        wrong = [
            *_wrong(self.counts, self.rows, rows, columns, "row"),
            *_wrong(_turned(self.counts), self.columns, columns, rows, "column"),
        ]
        kept = [
            [count for j, count in enumerate(row) if j not in columns]
            for i, row in enumerate(self.counts)
            if i not in rows
        ]
        total = sum(map(_sum, kept))
        if rows and columns and (stated := self.counts[rows[-1]][columns[-1]]) not in (None, total):
            wrong.append(f"The grand total is given as {stated}, but the counts add up to {total}.")
        self.counts = kept
        self.rows = self.rows and [label for i, label in enumerate(self.rows) if i not in rows]
        self.columns = self.columns and [label for j, label in enumerate(self.columns) if j not in columns]
        parts = (
            "row and the column of totals are"
            if rows and columns
            else f"{'row' if rows else 'column'} of totals is"
        )
        return [
            f"The {parts} left out.",
            *wrong,
            *["Check that the counts are copied correctly."] * bool(wrong),
        ]


def _wrong(
    counts: Counts, labels: list[str] | None, skipped: list[int], totals: list[int], part: str
) -> Iterator[str]:
    for i, row in enumerate(counts):
        right = _sum([count for j, count in enumerate(row) if j not in totals])
        if totals and i not in skipped and (stated := row[totals[-1]]) not in (None, right):
            label = labels[i] if labels else i + 1
            yield f"The total of {part} {label} is given as {stated}, but its counts add up to {right}."
