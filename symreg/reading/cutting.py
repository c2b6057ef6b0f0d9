"""A block of regular lines, cut into columns of fixed-width bytes."""

import warnings

import numpy as np

from symreg.core.limbs import Array
from symreg.reading.dialects import SPACES

WIDEST = 40  # bytes; a column of longer cells is held as Python's own

_FIRST_BYTES = np.array([256**count - 1 for count in range(9)], "<u8")


def columns_of(text: str, dialect: str, sizes: list[int]) -> tuple[list[Array] | None, int]:
    """The columns, or None if a line is irregular, and the number of lines. `sizes` grows to fit the cells."""
    if not _suits_numpy(text, dialect):
        return None, text.count("\n")
    if dialect != SPACES and '"' not in text and (pieces := _sliced(text, dialect, len(sizes))):
        return pieces, len(pieces[0])
    return _loaded(text, dialect, sizes), text.count("\n")


def _sliced(text: str, delimiter: str, width: int) -> list[Array] | None:
    """With no quotes, a cell is the bytes between two delimiters. Taking 8 at a time beats `loadtxt`."""
    data = np.frombuffer(text.encode() + bytes(WIDEST + 8), np.uint8)
    breaks = data == ord("\n")
    ends = np.flatnonzero(breaks | (data == ord(delimiter)))
    if (
        width < 2
        or len(ends) != width * np.count_nonzero(breaks)
        or not breaks[ends[width - 1 :: width]].all()
    ):
        return None
    words: Array = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))
    pieces, start = [], np.append(0, ends[width - 1 : -1 : width] + 1)
    for place in range(width):
        length = ends[place::width] - start
        if (longest := int(length.max(initial=1))) > WIDEST:
            return None
        parts = [
            words[at:][start] & _FIRST_BYTES.take(length - at, mode="clip") for at in range(0, longest, 8)
        ]
        cells = (np.stack(parts, axis=1) if longest > 8 else parts[0]).view(f"S{8 * len(parts)}").ravel()
        pieces.append(np.strings.strip(cells) if " " in text else cells)
        start += length + 1
    return pieces


def _loaded(text: str, dialect: str, sizes: list[int]) -> list[Array] | None:
    # numpy copies Latin-1 characters to bytes unchanged, so these arrive as UTF-8.
    lines = (text if text.isascii() else text.encode().decode("latin-1")).split("\n")
    while True:
        kinds = np.dtype([("", object if size > WIDEST else f"S{size}") for size in sizes])
        try:
            with warnings.catch_warnings(action="ignore"):  # that a block of blank lines has no data
                table = np.loadtxt(
                    lines,
                    kinds,
                    comments=None,
                    delimiter=None if dialect == SPACES else dialect,
                    quotechar='"',
                    ndmin=1,
                )
        except ValueError:
            return None
        pieces = []
        for place, name in enumerate(kinds.names or ()):
            cells = table[name]
            if cells.dtype == object:
                pieces.append(np.array([cell.encode("latin-1") for cell in cells.tolist()], object))
                continue
            cells = cells.copy()
            if (longest := _longest(cells)) == sizes[place]:
                sizes[place] += 16
                break
            pieces.append(np.strings.strip(cells) if " " in text and dialect != SPACES else cells)
            pieces[-1] = pieces[-1].astype(f"S{max(longest, 1)}")
        else:
            return pieces


def _longest(cells: Array) -> int:
    """`cells` are a whole number of 8 bytes wide."""
    words = cells.view(np.uint64).reshape(len(cells), cells.itemsize // 8)
    return len(np.array([np.bitwise_or.reduce(word) for word in words.T]).tobytes().rstrip(b"\0"))


def _suits_numpy(text: str, dialect: str) -> bool:
    """False for what `split_rows` would read differently: comments, rules, and quotes in odd places."""
    if "#" in text and ("\n# " in text or text.startswith("# ")):
        return False
    if dialect in (SPACES, "|") and any(sign in text for sign in ("---", "===", "**", "─", "│")):
        return False
    if dialect == SPACES and not text.isascii():
        return False
    if '"' not in text:
        return True
    characters = np.frombuffer(text.encode(), np.uint8)
    quote = characters == ord('"')
    inner = ~(quote | (characters == ord(dialect)) | (characters == ord("\n")))
    padded = dialect != SPACES and " " in text and f'{dialect} "' in text
    return not padded and not np.any(quote[1:-1] & inner[:-2] & inner[2:])
