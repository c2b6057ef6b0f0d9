"""Where data comes from. This is the only place that opens a file that a user named."""

import locale
import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import BinaryIO

from symreg.core.errors import InputError

MOST_BYTES = 2 * 10**9

_PIECE = 1 << 22
_CODE_PAGE = locale.getencoding() if os.name == "nt" else "cp1252"
_ENCODINGS = ["utf_8", "utf_16", "utf_32", _CODE_PAGE]
_FILES_ALLOWED = ContextVar("files_allowed", default=True)


@dataclass(frozen=True)
class Content:
    """A file's bytes, already in hand: standard input, or an upload."""

    data: bytes
    name: str = "the input"


@contextmanager
def without_files() -> Iterator[None]:
    """Within this no path is opened, so that a web request cannot read the machine's files."""
    token = _FILES_ALLOWED.set(False)
    try:
        yield
    finally:
        _FILES_ALLOWED.reset(token)


def is_file(source: object) -> bool:
    return isinstance(source, Content | bytes | os.PathLike) or hasattr(source, "read")


def content_of(source: object) -> Content:
    """Bytes, an open file and a string of several lines are the data itself; any other string is a path."""
    if isinstance(source, Content):
        return source
    if isinstance(source, bytes):
        return Content(source)
    if isinstance(source, str) and ("\n" in source or "\r" in source):
        return Content(source.encode(errors="replace"), "the pasted text")
    if hasattr(source, "read"):
        try:
            data = source.read()
        except (OSError, ValueError) as error:  # closed, or opened with the wrong encoding
            raise InputError(f"Cannot read the open file: {error}. Give its path instead.") from None
        return Content(data if isinstance(data, bytes) else data.encode(errors="replace"))
    if not isinstance(source, str | os.PathLike):
        raise InputError(
            f"Cannot read data from {type(source).__name__}. Give a path, text, a dict of columns or a data frame."
        )
    if not _FILES_ALLOWED.get():
        raise InputError("Paste the data or choose a file: a path cannot be opened from here.")
    name = os.fsdecode(source)
    try:
        with open(os.path.expanduser(name), "rb") as file:
            return content_from(file, name)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or "it is not a valid path"
        raise InputError(f"Cannot read {name[:200]}: {reason}. Check the name and the folder.") from None


def content_from(file: BinaryIO, name: str = "the input") -> Content:
    """Reads an open file or standard input, and stops at the limit if it never ends."""
    size = os.fstat(file.fileno()).st_size if file.seekable() else 0
    pieces: list[bytes] = []
    while size <= MOST_BYTES and (piece := file.read(max(size if not pieces else 0, _PIECE))):
        pieces.append(piece)
        size = max(size, sum(map(len, pieces)))
    if size > MOST_BYTES:
        raise InputError(f"{name} is larger than the limit of {MOST_BYTES // 10**9} GB. Use part of it.")
    return Content(b"".join(pieces), name)


def text_of(content: Content) -> str:
    if (
        content.data.isascii() and b"\0" not in content.data
    ):  # saves an import, and a tenth of a long file's time
        return content.data.decode("ascii")
    from charset_normalizer import from_bytes

    # A table has too few words to be judged as prose, so the first of these that decodes it is taken.
    found = from_bytes(
        content.data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if found is None or "\0" in (text := str(found)):
        raise InputError(
            f"{content.name} is not a workbook, or text in a known encoding. Save it as CSV UTF-8 or as xlsx."
        )
    return text
