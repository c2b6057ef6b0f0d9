"""A line of a page, cut into cells."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

SAMPLE_LINES = 200


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> int:
        return len(self.cells) - self.cells.count("")


def tidied(cell: str) -> str:
    return cell.strip() if cell.isascii() else cell.replace("\ufeff", "").replace("\u200b", "").strip()


def usual(sizes: Iterable[int]) -> int:
    """The commonest size, or the largest of the commonest."""
    return max(((times, size) for size, times in Counter(sizes).items()), default=(0, 0))[1]
