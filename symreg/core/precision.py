"""The precision of inexact arithmetic. It belongs to the running request, never to the process."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

REPORTED_DIGITS = 20
_GUARD_DIGITS = 30


def bits_for(digits: int) -> int:
    """Bits to carry so that `digits` significant digits can be reported."""
    return (max(digits, REPORTED_DIGITS) + _GUARD_DIGITS) * 10 // 3


_USUAL_BITS = bits_for(REPORTED_DIGITS)
_BITS = ContextVar("bits", default=_USUAL_BITS)
current_bits = _BITS.get


@contextmanager
def working_bits(bits: int) -> Iterator[None]:
    token = _BITS.set(bits)
    try:
        yield
    finally:
        _BITS.reset(token)
