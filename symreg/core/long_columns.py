"""Exact columns made from numpy arrays."""

from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray

from symreg.core.columns import Column


def scaled_column(whole: NDArray[Any], denominator: int = 1) -> Column:
    """whole/denominator, for an array of integers (Python's, in an object array, if need be) or booleans."""
    return Column(Fraction(int(cell), denominator) for cell in whole.tolist())


def float_column(values: NDArray[np.floating[Any]]) -> Column:
    """Finite floats: their decimals if every value has a short decimal form, else their binary values."""
    return Column(Fraction(str(cell)) for cell in values)


def constant_column(value: Fraction, length: int) -> Column:
    return Column([value] * length)
