"""From what the user gives (lists, tables, files, frames) to frequencies."""

from collections import Counter
from collections.abc import Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from pathlib import Path

from symreg.chisquare.goodness import MOST_CLASSES, Sample
from symreg.chisquare.independence import MOST_CELLS
from symreg.chisquare.shares import EQUAL
from symreg.core.columns import LONG
from symreg.core.errors import InputError
from symreg.reading.cells import is_total
from symreg.reading.classes import read_labels
from symreg.reading.frames import Category, Frame, frame_of_lists, read_frame
from symreg.reading.lists import read_assignments, read_counts, read_items
from symreg.reading.numbers import is_dash, is_number
from symreg.reading.sources import is_file
from symreg.reading.tables import CountTable, read_count_table

_OBSERVED_NAMES = ("observed", "obs", "o", "frequency", "freq", "f", "count", "counts")
_EXPECTED_NAMES = ("expected", "exp", "e", "share", "proportion", "probability", "p", "ratio")


@dataclass(frozen=True)
class Lists:
    """The lists of a goodness-of-fit problem. Raw values are the column `values` of `frame`."""

    observed: object = None
    expected: object = None
    classes: object = None
    values: str | None = None
    frame: Frame | None = None
    name: str = ""
    notes: tuple[str, ...] = ()


def holds_columns(data: object) -> bool:
    """Whether this is a file or a frame, as against counts written out."""
    if isinstance(data, str):
        opening = data[:1000].rpartition("\n")[0]  # a long table's headings settle it at once
        items = (item for part in filter(None, [opening, data]) for item in read_items(part, "the data"))
        return not all(is_number(item) or is_dash(item) for item in items)
    if isinstance(data, Mapping):
        return any(isinstance(column, Sized) and not isinstance(column, str) for column in data.values())
    return is_file(data) or hasattr(data, "columns")


def lists_as_given(
    observed: object, expected: object, classes: object, values: object, decimal: str | None
) -> Lists:
    if values is not None:
        return Lists(None, expected, classes, "values", frame_of_lists({"values": values}, decimal))
    observed, classes = by_class(observed, classes, "--observed")
    return Lists(observed, expected, classes)


def by_class(figures: object, classes: object, what: str) -> tuple[object, object]:
    """The figures in the order of the classes, and the classes.

    A dict, a pandas series or "Red=30, Blue=20" names its figures, which are then matched by name.
    """
    if isinstance(figures, str) and "=" in figures:
        pairs = read_assignments(figures, what)
        names, values = [name for name, _ in pairs], [value for _, value in pairs]
    elif keys := getattr(figures, "keys", None):
        names, values = read_items(list(keys()), what), read_items(figures, what)
    else:
        return figures, classes
    if len(set(names)) < len(names):
        raise InputError(f"{what} names a class twice.")
    labels = None if classes is None else read_labels(classes, "--classes")
    if labels and sorted(labels) == sorted(names):
        return [values[names.index(label)] for label in labels], classes
    if hasattr(figures, "iloc") and names == [str(row) for row in range(len(names))]:  # only row numbers
        return figures, classes
    if labels:
        raise InputError(
            f"{what} names the classes {', '.join(names)}, but they are {', '.join(labels)}. Use the same names."
        )
    return values, names


def _column_or_list(frame: Frame, given: object) -> object:
    if not isinstance(given, str):
        return given
    one_word = len(read_items(given, "a list")) == 1 and not (is_number(given) or given.casefold() in EQUAL)
    if given in frame.names or one_word:
        return frame.cells(frame.find(given))
    return given


def _count_column(frame: Frame, *others: str) -> str | None:
    """A column headed count, frequency or the like."""
    headed = (
        name for name in frame.names if name.casefold() in (*_OBSERVED_NAMES, "n") and name not in others
    )
    return next(filter(frame.is_numeric, headed), None)


def lists_in_frame(frame: Frame, typed: Lists, fitted: bool) -> Lists:
    """Each of `typed`'s lists may name a column. Columns that are not named are recognised where that is safe."""
    expected, classes = (_column_or_list(frame, given) for given in (typed.expected, typed.classes))
    names = list(frame.names)
    alone = typed.values is None and typed.observed is None and len(names) == 1
    if alone and names[0].casefold() not in _OBSERVED_NAMES and (fitted or not frame.is_numeric(names[0])):
        typed = replace(typed, values=names[0])
    if typed.values is not None:
        column = frame.find(typed.values)
        counts = _count_column(frame, column)
        if counts and len(set(cells := frame.cells(column))) == len(cells) <= MOST_CLASSES:
            raise InputError(
                f"--values counts each row as one subject, but {counts} looks like a column of frequencies. "
                f"Give --classes {column} --observed {counts}, or remove that column."
            )
        return Lists(None, expected, classes, column, frame, column)
    if typed.observed is None and len(frame.cells(names[0])) == 1:
        row = [frame.cells(name)[0] for name in names]
        if not is_total(names[-1]):
            return Lists(row, expected, classes or names)
        *parts, total = read_counts(row, "The file")
        wrong = f" It says {total}, but the others add up to {sum(parts)}." * (total != sum(parts))
        note = f"The column {names[-1]} is not a class, and is left out.{wrong}"
        return Lists(parts, expected, classes or names[:-1], notes=(note,))

    def named(usual: Sequence[str]) -> str | None:
        return next((name for word in usual for name in names if name.casefold() == word), None)

    counts = named(_OBSERVED_NAMES) if typed.observed is None else frame.find(str(typed.observed))
    shares = named(_EXPECTED_NAMES) if expected is None and not fitted else None
    others = [name for name in names if name not in (counts, shares, typed.expected, typed.classes)]
    if counts is None:
        if not 1 <= len(others) <= 1 + (classes is None) or not frame.is_numeric(others[-1]):
            raise InputError(
                "Say which column to use: --observed COLUMN for frequencies, or --values COLUMN for one row per "
                f"subject. The columns are {', '.join(names)}."
            )
        counts = others.pop()
    read = [f"the frequencies from the column {counts}"]
    name = typed.classes if isinstance(typed.classes, str) and typed.classes in names else ""
    if classes is None and len(others) == 1:
        name, classes = others[0], frame.cells(others[0])
        read.append(f"the classes from {name}")
    elif classes is None:
        classes = frame.row_labels()
    if shares is not None and shares != counts:
        expected = frame.cells(shares)
        read.append(f"the expected values from {shares}")
    notes = (f"Taken from the file: {', '.join(read)}.", *frame.notes_on_counts(counts))
    return Lists(frame.cells(counts), expected, classes, name=name, notes=notes)


def _labels_for(given: object, count: int, what: str, things: str) -> list[str]:
    labels = read_labels(given, what)
    if len(labels) != count:
        raise InputError(
            f"{what} needs one name for each of the {count} {things}, and has {len(labels)}. Separate longer "
            'names with commas, and write a range as "10-20".'
        )
    return labels


def sample_of(lists: Lists, decimal: str | None) -> Sample:
    if lists.observed is None:
        raise InputError(
            'Give the frequencies with --observed "35 50 30", raw scores with --values, or a file.'
        )
    observed = read_counts(lists.observed, "--observed", decimal)
    if not 2 <= len(observed) <= MOST_CLASSES:
        raise InputError(
            f"The test needs from 2 to {MOST_CLASSES:,} classes, and --observed has {len(observed)}."
        )
    if not any(observed):
        raise InputError("Every observed frequency is 0, so there is nothing to test.")
    labels = [str(index + 1) for index in range(len(observed))]
    if lists.classes is not None:
        labels = _labels_for(lists.classes, len(observed), "--classes", "observed frequencies")
    if labels[-1].casefold() in ("total", "totals"):
        raise InputError(f"{labels[-1]} is not a class. Leave it out, with its frequency.")
    return Sample(observed, labels, lists.name)


def _tallied(categories: Sequence[Category]) -> list[int]:
    """The count of each combination of levels, the last category running fastest."""
    first, second = categories[0], categories[-1]
    width = len(second.levels) if len(categories) == 2 else 0
    size = len(first.levels) * (width or 1)
    if len(first.codes) > LONG:
        import numpy as np

        codes = np.asarray(first.codes, np.int64) * width + np.asarray(second.codes, np.int64)
        return [int(count) for count in np.bincount(codes, minlength=size)]
    found = Counter(
        int(row) * width + int(column) for row, column in zip(first.codes, second.codes, strict=True)
    )
    return [found[code] for code in range(size)]


def sample_of_subjects(frame: Frame, column: str, lists: Lists) -> tuple[Sample, Sequence[str]]:
    """The frequency of each category, in the order of --classes if given, and notes on the reading."""
    rows = frame.select(categories=[column])
    category = rows.categories[column]
    found = dict(zip(category.levels, _tallied([category]), strict=True))
    labels = list(found) if lists.classes is None else read_labels(lists.classes, "--classes")
    if unlisted := [level for level in found if level not in labels]:
        raise InputError(f"The data have the value {unlisted[0]!r}, which --classes does not list.")
    if len(set(labels)) < len(labels):
        raise InputError("--classes names a class twice.")
    order: tuple[str, ...] = ()
    if lists.classes is None and lists.expected is not None:
        order = ("The expected values are matched to the classes in sorted order; --classes gives another.",)
    elif lists.classes is None:
        order = (
            "The classes are the values that occur. If another was possible, list them all in --classes.",
        )
    counts = replace(lists, observed=[found.get(label, 0) for label in labels], classes=labels)
    return sample_of(counts, None), (*rows.notes, *order)


def _weighted(frame: Frame, down: str, across: str, weights: str) -> list[int]:
    chosen = frame.select([weights], categories=[down, across])
    if len(chosen.numbers[weights]) < len(frame.select(categories=[down, across]).categories[down].codes):
        raise InputError(f"The column {weights} has a missing count. Write 0 for an empty cell.")
    first, second = chosen.categories[down], chosen.categories[across]
    cells = [0] * (len(first.levels) * len(second.levels))
    counts = read_counts(list(chosen.numbers[weights]), f"The column {weights}")
    for row, column, count in zip(first.codes, second.codes, counts, strict=True):
        cells[int(row) * len(second.levels) + int(column)] += count
    return cells


def _cross_tabulated(frame: Frame, rows: str, columns: str) -> CountTable:
    down, across = frame.find(rows), frame.find(columns)
    if down == across:
        raise InputError(f"--rows and --cols both name {down}. Choose two different columns.")
    chosen = frame.select(categories=[down, across])
    first, second = chosen.categories[down], chosen.categories[across]
    height, width = len(first.levels), len(second.levels)
    if not 0 < height * width <= MOST_CELLS:
        raise InputError(
            f"{down} has {height:,} categories and {across} has {width:,}, and a table can have up to "
            f"{MOST_CELLS:,} cells. Choose columns of categories."
        )
    cells, notes = _tallied([first, second]), chosen.notes
    weights = _count_column(frame, down, across)
    if len(frame.names) == 3 and max(cells) == 1:
        weights = next(
            (name for name in frame.names if name not in (down, across) and frame.is_numeric(name)), None
        )
    # A list of cells has the same number of lines for each, which a list of subjects hardly ever has.
    if weights and len(set(cells) - {0}) == 1:
        cells, notes = (
            _weighted(frame, down, across, weights),
            (*notes, f"The counts are taken from the column {weights}."),
        )
    elif weights:
        notes = (*notes, f"Each row is counted as one subject, and the column {weights} is not used.")
    counts = tuple(tuple(cells[start : start + width]) for start in range(0, len(cells), width))
    return CountTable(counts, first.levels, second.levels, down, across, notes)


def table_of(
    data: object, table: object, rows: object, columns: object, sheet: str | None, decimal: str | None
) -> CountTable:
    """`rows` and `columns` name two columns of `data`, or else label a table, or else are the raw data."""
    if data is not None and table is not None:
        raise InputError("Give a file or --table, not both.")
    if isinstance(data, str) and ";" in data and "\n" not in data:
        data, table = None, data
    if data is None and table is None:
        if rows is None or columns is None:
            raise InputError('Give the counts with --table "30 20; 15 35", or a file.')
        names = "the row variable", "the column variable"
        raw = _cross_tabulated(
            frame_of_lists(dict(zip(names, (rows, columns), strict=True)), decimal), *names
        )
        return replace(raw, row_name="", column_name="")
    if data is not None and holds_columns(data) and (isinstance(rows, str) or isinstance(columns, str)):
        if rows is None or columns is None:
            raise InputError("For one row per subject, name two columns: --rows COLUMN and --cols COLUMN.")
        return _cross_tabulated(read_frame(data, sheet, decimal), str(rows), str(columns))
    if isinstance(data, str) and "\n" not in data and holds_columns(data):
        data = Path(data)
    counts = read_count_table(table if data is None else data, sheet, decimal)
    if _is_one_name(rows):
        counts = replace(counts, row_name=str(rows))
    elif rows is not None:
        counts = replace(counts, rows=tuple(_labels_for(rows, len(counts.counts), "--rows", "rows")))
    if _is_one_name(columns):
        counts = replace(counts, column_name=str(columns))
    elif columns is not None:
        counts = replace(
            counts, columns=tuple(_labels_for(columns, len(counts.counts[0]), "--cols", "columns"))
        )
    return counts


def _is_one_name(given: object) -> bool:
    """One word cannot label the rows of a table, so it names their variable."""
    return isinstance(given, str) and given.isalpha()
