"""Lists, typed as one string or passed as any sequence."""

import re
from collections.abc import Iterable
from fractions import Fraction

from symreg.core.errors import InputError
from symreg.reading.numbers import read_number, read_whole


def read_items(values: object, what: str) -> list[str]:
    """Each item as it was typed: labels, or figures whose trailing zeros and % signs matter."""
    if isinstance(values, str):
        return [item for item in re.split(r"[,;\s]+", values) if item]
    if not isinstance(values, Iterable):
        return [str(values)]
    return [str(item) for item in values]


def read_numbers(values: object, what: str) -> list[Fraction]:
    return [read_number(item, what) for item in read_items(values, what)]


def read_counts(values: object, what: str) -> list[int]:
    return [read_whole(item, what) for item in read_items(values, what)]


def read_assignments(values: object, what: str) -> list[tuple[str, str]]:
    """The names and values, as typed, of "a=500, b=1e-4" or of a dict."""
    if isinstance(values, dict):
        return [(str(name), str(value)) for name, value in values.items()]
    pairs = [item.partition("=") for item in re.split(r"[,;\n]", str(values)) if item.strip()]
    if not all(equals for _, equals, _ in pairs):
        raise InputError(f"{what}: write each as name=value.")
    return [(name.strip(), value.strip()) for name, _, value in pairs]
