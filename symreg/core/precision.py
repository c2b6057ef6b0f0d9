"""The precision of inexact arithmetic. It belongs to the running request, never to the process."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import RLock

REPORTED_DIGITS = 20
_GUARD_DIGITS = 30


def bits_for(digits: int) -> int:
    """Bits to carry so that `digits` significant digits can be reported."""
    return (max(digits, REPORTED_DIGITS) + _GUARD_DIGITS) * 10 // 3


_USUAL_BITS = bits_for(REPORTED_DIGITS)
_BITS = ContextVar("bits", default=_USUAL_BITS)
current_bits = _BITS.get
_FLINT_IN_USE = RLock()


@contextmanager
def working_bits(bits: int) -> Iterator[None]:
    token = _BITS.set(bits)
    try:
        yield
    finally:
        _BITS.reset(token)


@contextmanager
def flint_bits(bits: int) -> Iterator[None]:
    """FLINT has one precision for the whole process, so callers in several threads take turns at it."""
    import flint

    with _FLINT_IN_USE, flint.ctx.workprec(bits):
        yield
