"""Where data comes from. This is the only place that opens a file that a user named."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import BinaryIO

from symreg.core.errors import InputError

MOST_BYTES = 2 * 10**9

_PIECE = 1 << 22
_SAMPLE = 100_000  # bytes from which a code page is judged
_LATIN_PAGES = ["cp1252", "cp1250", "cp1254"]
_OTHER_PAGES = ["cp1251", "cp1253", "cp1255", "cp1256", "gb18030", "cp932", "cp949"]
# €, £, µ, °, ², dashes and quotes, which a detector would take for the letters of another code page.
_SIGNS = re.compile(
    rb"[\x80\x85\x91-\x97\xa0\xb0\xb2\xb7\xba\xd7]|(?<![A-z\x80-\xff])[\xa3\xa5\xb1\xb5\xbc-\xbe]|\xb3(?![a-z])"
)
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
    return decoded(content)[0]


def decoded(content: Content) -> tuple[str, str]:
    """The text, and a sentence for the solution if its encoding had to be guessed."""
    data, text, note = content.data, "\0", ""
    with suppress(UnicodeDecodeError):
        text = data.decode("utf-8-sig")
    if "\0" in text:
        encoding, guessed = _encoding(data)
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
        if guessed:
            note = f"The encoding is guessed to be {encoding}. If any name looks wrong, save the file as CSV UTF-8."
    if "\0" in text:
        raise InputError(
            f"{content.name} is not a workbook, or text in a known encoding. Save it as CSV UTF-8 or as xlsx."
        )
    return text, note


def _encoding(data: bytes) -> tuple[str, bool]:
    """A table has few words, so only they are judged, and only among the code pages that they could be in."""
    import chardet

    if b"\0" in data[:_SAMPLE]:  # UTF-16 or UTF-32
        return chardet.detect(data[:_SAMPLE])["encoding"] or "utf-8", False
    found = re.search(rb"[\x80-\xff]", data)
    start = max(0, found.start() - 100) if found else 0
    words = re.findall(rb"[A-z\x80-\xff]+", data[start : start + _SAMPLE])
    sample = b" ".join(word for word in words if word.isascii() or not _SIGNS.sub(b"", word).isascii())
    if sample.isascii():
        return "cp1252", False
    pages = _LATIN_PAGES + _OTHER_PAGES * bool(re.search(rb"[\x80-\xff]{3}", sample))
    return chardet.detect(sample, include_encodings=pages)["encoding"] or "cp1252", True
