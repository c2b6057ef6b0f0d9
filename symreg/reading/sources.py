"""Where data comes from. This is the only place that opens a file that a user named."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from symreg.core.errors import InputError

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


def content_of(source: Content | str | os.PathLike[str]) -> Content:
    """A string of several lines is the data itself; any other string is a path."""
    if isinstance(source, Content):
        return source
    if isinstance(source, str) and "\n" in source:
        return Content(source.encode(), "the pasted text")
    if not _FILES_ALLOWED.get():
        raise InputError("Paste the data or choose a file: a path cannot be opened from here.")
    try:
        return Content(Path(source).read_bytes(), os.fspath(source))
    except OSError as error:
        raise InputError(f"Cannot read {os.fspath(source)}: {error.strerror}.") from error


def text_of(content: Content) -> str:
    return content.data.decode("utf-8-sig")
