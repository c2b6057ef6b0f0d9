"""A sign of life on a terminal while long work runs."""

import sys
import time
from collections.abc import Iterable, Iterator, Sized
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.2


def progress(items: Iterable[T], label: str) -> Iterator[T]:
    """The items unchanged. Once they have taken a second, a line on standard error counts them."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield from items
        return
    due, line = time.monotonic() + _QUIET_SECONDS, ""
    try:
        for done, item in enumerate(items):
            if time.monotonic() > due:
                line = (
                    f"{label}: {done / len(items):.0%}" if isinstance(items, Sized) else f"{label}: {done:,}"
                )
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
                due = time.monotonic() + _REDRAW_SECONDS
            yield item
    finally:
        if line:
            print(f"\r{' ' * len(line)}\r", end="", file=sys.stderr, flush=True)
