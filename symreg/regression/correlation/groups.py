"""The rows of long columns, grouped by equal values at the speed of floating point."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from symreg.core.columns import Column


class Groups(NamedTuple):
    """Numbered in the order of their values as floats."""

    firsts: NDArray[np.intp]  # one row of each group
    of_rows: NDArray[np.intp]  # each row's group
    sizes: NDArray[np.intp]


def exact_groups(columns: Sequence[Column]) -> Groups | None:
    """None if some values differ by too little for floats to show."""
    keys = columns[0].floats()
    for column in columns[1:]:
        keys = np.unique(keys, return_inverse=True)[1] + 1j * column.floats()
    groups = Groups(*np.unique(keys, return_index=True, return_inverse=True, return_counts=True)[1:])
    if len(groups.firsts) < len(keys):
        for column in columns:
            gaps = column - column.take(groups.firsts[groups.of_rows])
            if (gaps * gaps).total():
                return None
    return groups
